"""Find the crossing's signal, and watch it until it shows green."""

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.gaussian import GaussianStakes
from taskgaze.behaviours.protocols import BehaviourSettings, Stakes
from taskgaze.geometry.view import View
from taskgaze.records import Observation
from taskgaze.robot import Context

_SEARCHED_RAD = np.radians([(pan_deg, 0) for pan_deg in (0, 20, -20, 40, -40, 60, -60)])
_USUAL_WAIT_S = 4.0


class Signal:
    """Loses a second for each second that the lamp shows green unseen."""

    def __init__(self, settings: BehaviourSettings, context: Context) -> None:
        self._lens, self._now_s = context.camera.lens, 0.0
        self.begin("")

    def begin(self, step: str) -> None:
        self.finished = False
        self._aims_rad, self._seen_s = _SEARCHED_RAD, np.full(len(_SEARCHED_RAD), -np.inf)

    def update(self, seen: Observation, view: View) -> None:
        self._now_s = seen.stamp_s
        if "red lamp" not in seen.measurements:
            return
        self.finished = bool(seen.measurements["green lamp"])
        for lamp in seen.measurements["red lamp"]:
            self._aims_rad, self._seen_s = np.array([lamp.value]), np.full(1, seen.stamp_s)
        pose_rad = np.array([[view.pan_rad, view.tilt_rad]])
        shown = self._lens.p_in_view(pose_rad, self._aims_rad, 0.02)[0] > 0.9
        self._seen_s = np.where(shown, seen.stamp_s, self._seen_s)

    def stakes(self, others_q: Array | None) -> Stakes:
        count = len(self._aims_rad)
        return GaussianStakes(
            self._lens,
            ["the signal" if count == 1 else "where the signal may be"] * count,
            self._aims_rad,
            np.minimum(self._now_s - self._seen_s, 10 * _USUAL_WAIT_S),
            lambda unseen_s: -np.expm1(-unseen_s / _USUAL_WAIT_S) / count,
        )
