"""Looking at a fixed place at least every so often."""

from dataclasses import replace
from math import atan, degrees, radians, tan

import numpy as np
from pydantic import Field

from taskgaze.arrays import Array
from taskgaze.behaviours.gaussian import GaussianStakes
from taskgaze.behaviours.protocols import BehaviourSettings, Stakes
from taskgaze.behaviours.watching.frames import FrameClock
from taskgaze.geometry.reach import Reach
from taskgaze.geometry.view import View
from taskgaze.records import Observation
from taskgaze.robot import CameraSettings, Context, HeadSettings

_WELL_INSIDE = 0.85  # of the image, so that what stands at the place is seen whole
_RESPONSE_S = 0.35  # allowed for a head to turn round, and for a delay that nobody has stated
_LATE = 10.0  # times the importance, once the head should have left; as much again each second


class Revisit:
    """Loses little while there is time to spare, and steeply once the head has to leave.

    The place is fixed in the odometry frame, so it stays put when the base turns.
    """

    class Settings(BehaviourSettings):
        """Where, and how often."""

        pan_deg: float = Field(ge=-360, le=360, description="To the left, at zero odometry.")
        tilt_deg: float = Field(0.0, ge=-90, le=90, description="Upwards.")
        every_s: float = Field(5.0, gt=0, description="The longest that it may go unseen.")

        def misfit(self, camera: CameraSettings, head: HeadSettings) -> tuple[str, str] | None:
            reach = Reach(camera.lens, head.limits_rad)
            place_rad = np.radians([self.pan_deg, self.tilt_deg])
            if reach.covers(place_rad):
                return None
            axis = int(reach.covers(np.array([place_rad[0], reach.poses_rad(place_rad)[1]])))
            half_rad = (camera.lens.hfov_rad, camera.lens.vfov_rad)[axis] / 2
            low, high = reach.limits_rad[axis]
            return ("pan_deg", "tilt_deg")[axis], (
                f"the head cannot bring this place into view; it sees from "
                f"{degrees(low - half_rad):.0f}° to {degrees(high + half_rad):.0f}°. "
                "Move the place, or widen the head's limits."
            )

    def __init__(self, settings: Settings, context: Context) -> None:
        lens = context.camera.lens
        self._name = settings.name or f"pan {settings.pan_deg:g}°, tilt {settings.tilt_deg:g}°"
        self._place_rad = radians(settings.pan_deg), radians(settings.tilt_deg)
        self._every_s = settings.every_s
        self._response_s = _RESPONSE_S + context.camera.delay_s
        self._speed_rad_s = context.head.max_speed_rad_s
        self._reach = Reach(lens, context.head.limits_rad)
        self._inner = replace(lens, hfov_rad=2 * atan(_WELL_INSIDE * tan(lens.hfov_rad / 2)))
        self._half_rad = np.array([self._inner.hfov_rad, self._inner.vfov_rad]) / 2
        self._clock = FrameClock(context.camera)
        self._unseen_s = 0.0
        self._travel_s = 0.0
        self._place(0.0)

    def _place(self, yaw_rad: float) -> None:
        """Work out where the place lies from a base that has turned by `yaw_rad`."""
        self._yaw_rad = yaw_rad
        self._aim_rad = self._reach.unwrapped(np.subtract(self._place_rad, (yaw_rad, 0.0)))
        self._in_reach = bool(self._reach.covers(self._aim_rad))
        self._at_edge = not self._reach.covers(self._aim_rad, _WELL_INSIDE)

    def update(self, seen: Observation, view: View) -> None:
        self._clock.tick(seen)
        if view.odometry.yaw_rad != self._yaw_rad:
            self._place(view.odometry.yaw_rad)
        pose_rad = np.array([view.pan_rad, view.tilt_rad])
        shown = self._reach.shows(pose_rad, self._aim_rad, 1.0 if self._at_edge else _WELL_INSIDE)
        self._unseen_s += self._clock.dt_s
        if seen.all_round or (shown and self._clock.looked):
            self._unseen_s = 0.0
        turn_rad = max(float((np.abs(self._aim_rad - pose_rad) - self._half_rad).max()), 0.0)
        self._travel_s = turn_rad / self._speed_rad_s

    def stakes(self, others_q: Array | None) -> Stakes:
        due_s = self._every_s - self._response_s - min(self._clock.dt_s, 0.5)
        leave_s = due_s - self._travel_s
        things = int(self._in_reach)  # the base may have turned its back on the place

        def cost(unseen_s: Array) -> Array:
            late = np.where(unseen_s > max(leave_s, 0.0), _LATE * (1 + unseen_s - leave_s), 0.0)
            loss: Array = np.minimum(unseen_s / self._every_s, 1.0) ** 4 + late
            return loss

        return GaussianStakes(
            self._reach.lens if self._at_edge else self._inner,
            [self._name] * things,
            self._aim_rad[None][:things],
            np.full(things, self._unseen_s),
            cost,
            due_s=np.full(things, due_s - self._unseen_s),
        )
