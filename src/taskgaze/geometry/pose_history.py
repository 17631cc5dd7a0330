"""Where the head pointed at a past moment, such as when a late frame was captured."""

from bisect import bisect_left
from collections import deque
from math import isfinite
from threading import Lock


class PoseHistory:
    """Recent readings of the head's pose. One thread may add while others look up."""

    def __init__(self, max_gap_s: float = 0.5, max_readings: int = 10_000) -> None:
        """A moment further than `max_gap_s` from every reading has no known pose."""
        self._max_gap_s = max_gap_s
        self._readings: deque[tuple[float, float, float]] = deque(maxlen=max_readings)
        self._lock = Lock()

    def add(self, stamp_s: float, pan_rad: float, tilt_rad: float) -> None:
        """Note a reading. One that is overtaken or not finite is dropped."""
        if not (isfinite(stamp_s) and isfinite(pan_rad) and isfinite(tilt_rad)):
            return
        with self._lock:
            if self._readings and stamp_s < self._readings[-1][0] - self._max_gap_s:
                self._readings.clear()  # the clock was restarted
            if not self._readings or stamp_s > self._readings[-1][0]:
                self._readings.append((stamp_s, pan_rad, tilt_rad))

    def at(self, stamp_s: float) -> tuple[float, float] | None:
        """Return the pan and tilt at that moment, or None if they are not known.

        Past the newest reading the motion carries on for at most one more interval, so that a
        fresh frame need not wait for the next reading.
        """
        with self._lock:
            if not self._readings:
                return None
            later = min(bisect_left(self._readings, (stamp_s,)), len(self._readings) - 1)
            before, after = self._readings[max(later - 1, 0)], self._readings[later]
        nearest = min(before, after, key=lambda reading: abs(reading[0] - stamp_s))
        if not abs(nearest[0] - stamp_s) <= self._max_gap_s:
            return None
        if not 0 < (span_s := after[0] - before[0]) <= 2 * self._max_gap_s:
            return nearest[1:]
        share = min((stamp_s - before[0]) / span_s, 2.0)
        return (
            before[1] + share * (after[1] - before[1]),
            before[2] + share * (after[2] - before[2]),
        )
