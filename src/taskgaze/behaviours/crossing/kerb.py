"""Watch for a kerb ahead, and finish on reaching it. Other behaviours steer meanwhile."""

from math import atan2, hypot

import numpy as np
from pydantic import Field

from taskgaze.arrays import Array
from taskgaze.behaviours.gaussian import GaussianStakes
from taskgaze.behaviours.protocols import BehaviourSettings, Stakes
from taskgaze.geometry.view import View
from taskgaze.records import Observation, Odometry
from taskgaze.robot import Context

_SCOUT_M, _NEAREST_LOOK_M = 3.5, 0.8
_ANOTHER_KERB_M = 1.5  # a sighting this far from the belief is of the other side
_LOSS_PER_S3 = 0.5  # the ground that has come into reach unseen grows, and so does its nearness


class Kerb:
    """Counts down the distance by odometry, and corrects it at each sighting."""

    class Settings(BehaviourSettings):
        """Which kerb, and where to finish."""

        beyond_m: float = Field(0.0, ge=0, description="One first seen nearer is passed over.")
        short_m: float = Field(0.0, description="It finishes this far short of the kerb's paving.")

    def __init__(self, settings: Settings, context: Context) -> None:
        self._settings, self._context = settings, context
        self._odometry, self._now_s, self._seen_s = Odometry(), 0.0, 0.0
        self._ahead_m: float | None = None

    def begin(self, step: str) -> None:
        self._ahead_m, self._seen_s = None, self._now_s

    @property
    def finished(self) -> bool:
        return self._ahead_m is not None and self._ahead_m <= self._settings.short_m

    def update(self, seen: Observation, view: View) -> None:
        before, self._odometry, self._now_s = self._odometry, view.odometry, seen.stamp_s
        if self._ahead_m is not None:
            self._ahead_m -= hypot(view.odometry.x_m - before.x_m, view.odometry.y_m - before.y_m)
        for ahead_m, _ in (each.value for each in seen.measurements.get("kerb", ())):
            if self._is_mine(ahead_m):
                self._ahead_m = ahead_m
        pose_rad = np.array([[view.pan_rad, view.tilt_rad]])
        shown = seen.all_round or view.lens.p_in_view(pose_rad, self._aim_rad(), 0.02).item() > 0.9
        if shown and "kerb" in seen.measurements:
            self._seen_s = seen.stamp_s

    def stakes(self, others_q: Array | None) -> Stakes:
        return GaussianStakes(
            self._context.camera.lens,
            ["the ground ahead" if self._ahead_m is None else "the kerb"],
            self._aim_rad(),
            np.array([self._now_s - self._seen_s]),
            lambda unseen_s: _LOSS_PER_S3 * unseen_s**2,
        )

    def _is_mine(self, ahead_m: float) -> bool:
        if self._ahead_m is None:
            return ahead_m >= self._settings.beyond_m
        return abs(ahead_m - self._ahead_m) < _ANOTHER_KERB_M

    def _aim_rad(self) -> Array:
        ahead_m = _SCOUT_M if self._ahead_m is None else max(self._ahead_m, _NEAREST_LOOK_M)
        return np.array([[0.0, -atan2(self._context.head.height_m, ahead_m)]])
