"""Another node's stream of images or detections, of which only ever newer ones count."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from taskgaze.cameras import Arrivals
from taskgaze.health import Health
from taskgaze.records import CLOCK_JUMP_S
from taskgaze.ros.matched import MatchedSubscription
from taskgaze.ros.messages import stamp_of
from taskgaze.ros.node import TaskgazeNode

_STUCK_MESSAGES = 3


class StampedTopic(Arrivals):
    """Calls back with each message and its capture time. Repeated and overtaken ones are dropped.

    Where the publisher sets no stamp, the capture time is the arrival less `delay_s`.
    """

    def __init__(
        self,
        node: TaskgazeNode,
        topics: Sequence[str],
        kinds: Sequence[Any],
        callback: Callable[[Any, float], None],
    ) -> None:
        super().__init__(node.scenario.camera.rate_hz)
        self._node, self._callback = node, callback
        self._newest_s, self._dropped = -inf, 0
        self.subscription = MatchedSubscription(node, topics, kinds, self._receive)

    def health_of(self, things: str, advice: str) -> Health:
        """Return whether the `things` are arriving, or why not."""
        name = self.subscription.name
        cause = f"No {things} arrive on {name}."
        if self._dropped >= _STUCK_MESSAGES:
            cause = f"The stamps of the {things} on {name} do not advance."
        return self.health_given(f"{self.subscription.fault or cause} {advice}")

    def _receive(self, message: Any) -> None:
        stamp_s = stamp_of(message) or self._node.now_s() - self._node.scenario.camera.delay_s
        if 0 <= self._newest_s - stamp_s <= CLOCK_JUMP_S:
            self._dropped += 1
            return
        self._newest_s, self._dropped = stamp_s, 0
        self.note_arrival()
        self._callback(message, stamp_s)
