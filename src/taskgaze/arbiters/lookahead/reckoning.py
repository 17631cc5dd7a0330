"""Where the goals already sent will have led the head, which a late frame does not yet show."""

from math import exp

import numpy as np

from taskgaze.arrays import Array
from taskgaze.jit import compiled

_UNSTATED_S = 0.5  # the most that a head is believed to trail its goals, beyond the stated delay
_CANDIDATES = 26
_REMEMBERED = 512  # goals
_MEMORY_S = 20.0  # of the evidence for each delay


class Reckoning:
    """A Smith predictor. It learns the loop's delay as the one that best explains the poses seen.

    A head that takes time to reverse counts as a little later still.
    """

    def __init__(self, speed_rad_s: float, stated_delay_s: float) -> None:
        self._speed_rad_s = speed_rad_s
        self._delays_s = np.linspace(0.0, stated_delay_s + _UNSTATED_S, _CANDIDATES)
        self._misfits = 1e-6 * np.abs(self._delays_s - stated_delay_s)
        self._sent = np.zeros((_REMEMBERED, 3))  # a ring of stamps, pans and tilts
        self._count = 0
        self._seen = np.zeros(3)
        self.update(0.0, 0.0, 0.0)  # compiles now, not during the first frame

    @property
    def delay_s(self) -> float:
        """The time from the stamp of a frame to that of the first which shows its goal obeyed."""
        return float(self._delays_s[self._misfits.argmin()])

    def update(self, stamp_s: float, pan_rad: float, tilt_rad: float) -> Array:
        """Take in a frame's pose, and return the pose from which the next goal will start."""
        before, self._seen = self._seen, np.array([stamp_s, pan_rad, tilt_rad], float)
        sent, count = self._sent, self._count
        return _update(
            sent, count, before, self._seen, self._speed_rad_s, self._delays_s, self._misfits
        )

    def send(self, pan_rad: float, tilt_rad: float) -> None:
        """Note the goal that answers the latest frame."""
        self._sent[self._count % _REMEMBERED] = self._seen[0], pan_rad, tilt_rad
        self._count += 1


@compiled
def _follow(
    sent: Array, count: int, start: Array, from_s: float, to_s: float, speed_rad_s: float
) -> Array:
    """Return where the goals that were in force between two stamps lead from a pose."""
    pose_rad, size = start[1:].copy(), len(sent)
    for goal in range(_in_force(sent, count, from_s), count):
        ends_s = to_s
        if goal + 1 < count:
            ends_s = min(sent[(goal + 1) % size, 0], to_s)
        step_rad = speed_rad_s * max(ends_s - max(sent[goal % size, 0], from_s), 0.0)
        for axis in range(2):
            left_rad = sent[goal % size, axis + 1] - pose_rad[axis]
            pose_rad[axis] += min(max(left_rad, -step_rad), step_rad)
        if ends_s == to_s:
            break
    return pose_rad


@compiled
def _in_force(sent: Array, count: int, stamp_s: float) -> int:
    goal = max(count - 1, 0)
    while goal > max(count - len(sent), 0) and sent[goal % len(sent), 0] > stamp_s:
        goal -= 1
    return goal


@compiled
def _update(
    sent: Array,
    count: int,
    before: Array,
    seen: Array,
    speed_rad_s: float,
    delays_s: Array,
    misfits: Array,
) -> Array:
    if count and seen[0] > before[0]:
        kept, step_rad = exp((before[0] - seen[0]) / _MEMORY_S), speed_rad_s * (seen[0] - before[0])
        for each, delay_s in enumerate(delays_s):
            led = _follow(sent, count, before, before[0] - delay_s, seen[0] - delay_s, speed_rad_s)
            error = ((led[0] - seen[1]) ** 2 + (led[1] - seen[2]) ** 2) / step_rad**2
            misfits[each] = kept * misfits[each] + min(error, 4.0)
    return _follow(sent, count, seen, seen[0] - delays_s[misfits.argmin()], seen[0], speed_rad_s)
