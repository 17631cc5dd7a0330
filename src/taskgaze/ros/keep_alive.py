"""Keeping a head moving between the answers of a slow detector or camera, and no longer."""

import time
from threading import Lock

from taskgaze.cameras.arrivals import LONGEST_S, Arrivals
from taskgaze.records import Observation
from taskgaze.ros.node import TaskgazeNode


class KeepAlive:
    """Sends observations, and repeats the last before the head's goal would lapse.

    The controller answers a repeat with its last decision. Repeats end when the source falls
    silent, so an unplugged camera still holds the head at once.
    """

    def __init__(self, node: TaskgazeNode, source: Arrivals) -> None:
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
            if self._last and self._source.any_within(self._source.patience_s):
                seen, sent_s = self._last
                if self._quiet_s < time.monotonic() - sent_s < LONGEST_S:
                    self._publish(seen)
