"""Keeping a head moving between the answers of a slow detector or camera, and no longer."""

import time
from threading import Lock
from typing import Protocol

from taskgaze.records import Observation
from taskgaze.ros.node import TaskgazeNode

_LATE = 1.25  # a source is alive until its next frame is this many periods late
_LONGEST_S = 2.0  # a detector that takes longer than this has hung


class Source(Protocol):
    """Whatever frames or detections arrive from."""

    @property
    def arrived_s(self) -> float | None:
        """When the newest arrived, on the steady clock."""

    @property
    def period_s(self) -> float:
        """The usual time between two."""


class KeepAlive:
    """Sends observations, and repeats the last before the head's goal would lapse.

    The controller answers a repeat with its last decision. Repeats end when the source falls
    silent, so an unplugged camera still holds the head at once.
    """

    def __init__(self, node: TaskgazeNode, source: Source | None) -> None:
        self._publish, self._source = node.sender(Observation, "observation"), source
        self._node, self._quiet_s = node, node.scenario.head.hold_after_s / 2
        self._last: tuple[Observation, float] | None = None
        self._lock = Lock()  # a repeat must not overtake a new observation
        node.every(max(self._quiet_s / 2, 0.01), self._repeat)

    def send(self, seen: Observation) -> None:
        """Publish a new observation, from any thread."""
        with self._lock:
            self._last = seen, time.monotonic()
            self._publish(seen)

    def is_heard(self) -> bool:
        """Return whether any node listens."""
        return bool(self._node.count_subscribers(self._node.resolve_topic_name("observation")))

    def _repeat(self) -> None:
        with self._lock:
            if not (self._last and self._source and self._source.arrived_s):
                return
            (seen, sent_s), now_s = self._last, time.monotonic()
            is_alive = now_s - self._source.arrived_s < _LATE * self._source.period_s
            if is_alive and self._quiet_s < now_s - sent_s < _LONGEST_S:
                self._publish(seen)
