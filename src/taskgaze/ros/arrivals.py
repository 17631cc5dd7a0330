"""How often a topic's messages come, which its publisher does not say."""

import time
from collections import deque
from itertools import pairwise
from statistics import median_low

from taskgaze.cameras.feed import SILENT_PERIODS, SILENT_S
from taskgaze.health import Health, Level


class Arrivals:
    """The times of the last few messages, on the steady clock."""

    def __init__(self, rate_hz: float) -> None:
        """`rate_hz` is assumed until there are arrivals to go by."""
        self._times_s: deque[float] = deque(maxlen=6)
        self.period_s = 1 / rate_hz
        self.arrived_s: float | None = None

    def note_arrival(self) -> None:
        """Count a message as arriving now."""
        self.arrived_s = time.monotonic()
        self._times_s.append(self.arrived_s)
        if len(self._times_s) > 2:
            self.period_s = median_low(later - sooner for sooner, later in pairwise(self._times_s))

    def health_given(self, silence: str) -> Health:
        """Return the health, with that explanation if the messages have stopped or never began."""
        if self.arrived_s is None:
            return Health(Level.WARN, silence)
        if time.monotonic() - self.arrived_s > max(SILENT_S, SILENT_PERIODS * self.period_s):
            return Health(Level.ERROR, silence)
        return Health(Level.OK, "Receiving frames.")
