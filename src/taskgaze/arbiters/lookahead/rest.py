"""When one view holds nearly all that is at stake, the head centres on it and stays."""

import numpy as np

from taskgaze.arbiters.lookahead import profile
from taskgaze.arrays import Array

_STRAY = 0.04  # the share of the stakes that may lie outside
_ENTER, _LEAVE = 0.7, 0.85  # how much of the view the rest may fill
_DEADBAND = 0.2  # of the half-view


def _holding_view(aims_rad: Array, loss: Array, rig: Array, fill: float) -> Array | None:
    """Return the middle of what is at stake, if it fills no more than that share of a view."""
    weights = np.maximum(loss[0], loss[-1])
    spare = _STRAY * weights.sum() / 2
    middle_rad = np.empty(2)
    for axis in range(2):
        along_rad = aims_rad[:, axis]
        order = np.argsort(along_rad)
        below = np.cumsum(weights[order])
        low_rad = along_rad[order[np.argmax(below > spare)]]
        high_rad = along_rad[order[np.argmax(below >= below[-1] - spare)]]
        least_rad, most_rad = rig[profile.PAN_LOW + 2 * axis], rig[profile.PAN_HIGH + 2 * axis]
        if high_rad - low_rad > 2 * fill * rig[profile.HALF_ACROSS + axis] and least_rad < most_rad:
            return None
        middle_rad[axis] = min(max((low_rad + high_rad) / 2, least_rad), most_rad)
    return middle_rad


class Rest:
    """Follows what one view holds, with a dead band so that noise does not move the head."""

    def __init__(self) -> None:
        self._goal_rad: Array | None = None

    def choose(self, aims_rad: Array, loss: Array, rig: Array) -> Array | None:
        """Return the pose to hold, or None if no one view will do."""
        middle_rad = _holding_view(
            aims_rad, loss, rig, _ENTER if self._goal_rad is None else _LEAVE
        )
        band_rad = _DEADBAND * rig[[profile.HALF_ACROSS, profile.HALF_UP]]
        if middle_rad is None:
            self._goal_rad = None
        elif self._goal_rad is None or (np.abs(middle_rad - self._goal_rad) > band_rad).any():
            self._goal_rad = middle_rad
        return self._goal_rad
