"""How often frames come, which their source does not say, and whether they have stopped."""

import time
from collections import deque
from collections.abc import Callable
from itertools import pairwise
from statistics import median_low

from taskgaze.health import Health, Level

LONGEST_S = 2.0  # a camera or a detector that takes longer than this over a frame has hung
_LATE_PERIODS = 1.25
_SILENT_PERIODS = 3  # this many frames missed, and at least _SILENT_S, is a silent source
_SILENT_S = 0.5


class Arrivals:
    """The times of the last few frames, on the steady clock.

    Attributes:
        period_s: The usual time between two.
        arrived_s: When the newest came; None before the first.
    """

    def __init__(self, rate_hz: float, clock: Callable[[], float] = time.monotonic) -> None:
        """`rate_hz` is assumed until there are arrivals to go by."""
        self.period_s = 1 / rate_hz
        self.arrived_s: float | None = None
        self._clock = clock
        self._times_s: deque[float] = deque(maxlen=6)

    @property
    def patience_s(self) -> float:
        """How long after one frame the next is late."""
        return min(_LATE_PERIODS * self.period_s, LONGEST_S)

    def note_arrival(self) -> None:
        """Count a frame as arriving now."""
        self._times_s.append(now_s := self._clock())
        if len(self._times_s) > 2:
            self.period_s = median_low(later - sooner for sooner, later in pairwise(self._times_s))
        self.arrived_s = now_s

    def any_within(self, duration_s: float) -> bool:
        """Return whether a frame has come that recently."""
        return self.arrived_s is not None and self._clock() - self.arrived_s < duration_s

    def health_given(self, silence: str) -> Health:
        """Return the health, with that explanation if the frames have stopped or never began."""
        if self.any_within(max(_SILENT_S, _SILENT_PERIODS * self.period_s)):
            return Health(Level.OK, "Receiving frames.")
        return Health(Level.WARN if self.arrived_s is None else Level.ERROR, silence)
