"""When one view holds nearly all that is at stake, the head centres on it and stays."""

import numpy as np

from taskgaze.arbiters.lookahead import profile
from taskgaze.arrays import Array
from taskgaze.jit import compiled

_STRAY = 0.04  # the share of the stakes that may lie outside
_ENTER, _LEAVE = 0.7, 0.85  # how much of the view the rest may fill
_ANY_AIM_RAD, _HALVINGS = 10.0, 14  # bisection finds an edge to a milliradian
_DEADBAND = 0.2  # of the half-view


@compiled
def _holding_view(aims_rad: Array, loss: Array, rig: Array, fill: float, middle_rad: Array) -> bool:
    """Find the middle of what is at stake; say whether it fills no more than a share of a view."""
    spare = 0.0
    for thing in range(len(aims_rad)):
        spare += _STRAY / 2 * max(loss[0, thing], loss[-1, thing])
    for axis in range(2):
        low_rad, high_rad = (
            _edge(aims_rad, loss, axis, 1, spare),
            _edge(aims_rad, loss, axis, -1, spare),
        )
        least_rad, most_rad = rig[profile.PAN_LOW + 2 * axis], rig[profile.PAN_HIGH + 2 * axis]
        if high_rad - low_rad > 2 * fill * rig[profile.HALF_ACROSS + axis] and least_rad < most_rad:
            return False
        middle_rad[axis] = min(max((low_rad + high_rad) / 2, least_rad), most_rad)
    return True


@compiled
def _edge(aims_rad: Array, loss: Array, axis: int, side: int, spare: float) -> float:
    """Return the lowest aim (for a side of −1, the highest) with no more than `spare` beyond it."""
    inside_rad, outside_rad = _ANY_AIM_RAD, -_ANY_AIM_RAD
    for _ in range(_HALVINGS):
        edge_rad, beyond = (inside_rad + outside_rad) / 2, 0.0
        for thing in range(len(aims_rad)):
            beyond += (side * aims_rad[thing, axis] <= edge_rad) * max(
                loss[0, thing], loss[-1, thing]
            )
        if beyond > spare:
            inside_rad = edge_rad
        else:
            outside_rad = edge_rad
    return side * inside_rad


class Rest:
    """Follows what one view holds, with a dead band so that noise does not move the head."""

    def __init__(self) -> None:
        self._goal_rad: Array | None = None
        _holding_view(
            np.zeros((0, 2)), np.zeros((1, 0)), np.zeros(8), _ENTER, np.zeros(2)
        )  # compiles

    def choose(self, aims_rad: Array, loss: Array, rig: Array) -> Array | None:
        """Return the pose to hold, or None if no one view will do."""
        middle_rad, fill = np.empty(2), _ENTER if self._goal_rad is None else _LEAVE
        band_rad = _DEADBAND * rig[profile.HALF_ACROSS : profile.HALF_UP + 1]
        if not _holding_view(aims_rad, loss, rig, fill, middle_rad):
            self._goal_rad = None
        elif self._goal_rad is None or (np.abs(middle_rad - self._goal_rad) > band_rad).any():
            self._goal_rad = middle_rad
        return self._goal_rad
