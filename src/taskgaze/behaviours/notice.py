"""Glancing at whatever stands out, so that a sudden movement can win the camera from a task."""

from dataclasses import dataclass, replace
from math import degrees, radians

import numpy as np
from pydantic import Field

from taskgaze.arrays import Array
from taskgaze.behaviours.gaussian import GaussianStakes
from taskgaze.behaviours.protocols import BehaviourSettings, Stakes
from taskgaze.geometry.angles import to_rays
from taskgaze.geometry.reach import Reach
from taskgaze.geometry.view import View
from taskgaze.priority.selection import InhibitionOfReturn
from taskgaze.records import Observation, Peak
from taskgaze.robot import Context

_FOCUS = 1 / 6  # of the field of view: peaks this close are one thing, and a look takes it in
_REMEMBERED_S = 1.5  # a movement that has stopped is still worth a glance for this long
_MOST_THINGS = 8
_LOSS_AT_THRESHOLD = 2.0  # a clear movement is nearly three times as strong


@dataclass
class _Thing:
    """A peak that has not had its glance yet."""

    aim_rad: Array  # bearing and tilt in the world
    strength: float
    last_peak_s: float
    watched_s: float = 0.0


class Notice:
    """Bids for the priority map's peaks, until each has had a glance and is inhibited.

    Peaks and inhibition are fixed to the world, so turning the head or the base renews neither.
    """

    class Settings(BehaviourSettings):
        """How easily it is distracted, and for how long."""

        min_strength: float = Field(0.05, gt=0, le=1, description="Weaker peaks are ignored.")
        glance_s: float = Field(0.3, ge=0, description="How long it stays on each.")
        rest_s: float = Field(3.0, gt=0, description="How long a place is then fully inhibited.")

    def __init__(self, settings: Settings, context: Context) -> None:
        lens = context.camera.lens
        self._settings = settings
        self._reach = Reach(lens, context.head.limits_rad)
        self._radius_rad = max(_FOCUS * lens.hfov_rad, radians(1))
        self._fovea = replace(lens, hfov_rad=2 * self._radius_rad)
        self._inhibition = InhibitionOfReturn(
            1.5 * self._radius_rad, settings.rest_s, settings.rest_s
        )
        self._things: list[_Thing] = []
        self._stamp_s: float | None = None
        self._yaw_rad = 0.0

    def update(self, seen: Observation, view: View) -> None:
        now_s = seen.stamp_s
        dt_s = 0.0 if self._stamp_s is None else now_s - self._stamp_s
        self._stamp_s, self._yaw_rad = now_s, view.odometry.yaw_rad
        for thing in self._things:
            off_rad = np.abs(self._pose_for(thing) - (view.pan_rad, view.tilt_rad)).max()
            if off_rad < self._radius_rad / 2:
                thing.watched_s += dt_s
        for peak in seen.peaks or ():
            self._add(peak, now_s)
        waiting = []
        for thing in self._things:
            if thing.watched_s > self._settings.glance_s:
                self._inhibition.mark(to_rays(thing.aim_rad), now_s)
            elif now_s - thing.last_peak_s < _REMEMBERED_S + thing.watched_s:
                waiting.append(thing)
        self._things = sorted(waiting, key=lambda thing: -thing.strength)[:_MOST_THINGS]

    def stakes(self, others_q: Array | None) -> Stakes:
        settings = self._settings
        poses_rad = np.array([self._pose_for(thing) for thing in self._things]).reshape(-1, 2)
        strengths = np.array([thing.strength for thing in self._things])
        loss_per_s = _LOSS_AT_THRESHOLD * strengths / settings.min_strength
        return GaussianStakes(
            self._fovea,
            [f"something at {degrees(pan):.0f}°, {degrees(tilt):.0f}°" for pan, tilt in poses_rad],
            poses_rad,
            np.full(len(strengths), settings.rest_s),
            lambda unseen_s: loss_per_s * (unseen_s >= settings.rest_s),
        )

    def _add(self, peak: Peak, now_s: float) -> None:
        aim_rad = np.array([peak.bearing_rad, peak.tilt_rad])
        ray = to_rays(aim_rad)
        strength = peak.strength * float(self._inhibition.gain(ray, now_s))
        if strength < self._settings.min_strength:
            return
        for thing in self._things:
            if np.linalg.norm(to_rays(thing.aim_rad) - ray) < self._radius_rad:
                thing.aim_rad, thing.last_peak_s = aim_rad, now_s
                thing.strength = max(thing.strength, strength)
                return
        self._things.append(_Thing(aim_rad, strength, now_s))

    def _pose_for(self, thing: _Thing) -> Array:
        """Return the pose that comes nearest to centring it, from where the base now faces."""
        return self._reach.poses_rad(thing.aim_rad - (self._yaw_rad, 0.0))
