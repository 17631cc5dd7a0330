"""A behaviour: read a gauge often enough that its pressure is never far from the last reading."""

import numpy as np

from taskgaze import Observation
from taskgaze.arrays import Array
from taskgaze.behaviours import BehaviourSettings, GaussianStakes, Stakes
from taskgaze.geometry.view import View
from taskgaze.robot import Context


class Gauge:
    """The pressure drifts, so the squared error of the last reading grows with its age."""

    class Settings(BehaviourSettings):
        """Where the gauge is, and how restless."""

        pan_deg: float
        tilt_deg: float = 0.0
        drift_bar2_per_s: float = 0.1

    def __init__(self, settings: Settings, context: Context) -> None:
        self._lens, self._drift = context.camera.lens, settings.drift_bar2_per_s
        self._aim_rad = np.radians([[settings.pan_deg, settings.tilt_deg]])
        self._read_s: float | None = None
        self._age_s = 0.0

    def update(self, seen: Observation, view: View) -> None:
        pose_rad = np.array([[view.pan_rad, view.tilt_rad]])
        if self._read_s is None or self._lens.p_in_view(pose_rad, self._aim_rad, 0.02) > 0.9:
            self._read_s = seen.stamp_s
        self._age_s = seen.stamp_s - self._read_s

    def stakes(self, others_q: Array | None) -> Stakes:
        ages_s = np.array([self._age_s])
        return GaussianStakes(
            self._lens, ["the gauge"], self._aim_rad, ages_s, cost=lambda age_s: self._drift * age_s
        )
