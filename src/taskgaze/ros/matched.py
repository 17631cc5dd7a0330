"""Subscribing to another maker's topic with whatever type and reliability it is published in."""

from collections.abc import Callable, Sequence
from typing import Any

from rclpy.qos import ReliabilityPolicy

from taskgaze.ros.node import NEWEST_IN, NEWEST_OUT, TaskgazeNode

_LOOK_S = 0.2


class MatchedSubscription:
    """Follows the first of several topics that has a publisher of one of the given types.

    A reliable reader gets nothing from a best-effort publisher, and a best-effort reader loses
    most large images, so neither is right for every camera.

    Attributes:
        fault: Why nothing can arrive, or None.
    """

    def __init__(
        self,
        node: TaskgazeNode,
        topics: Sequence[str],
        kinds: Sequence[Any],
        callback: Callable[[Any], None],
    ) -> None:
        self._node, self._topics, self._callback = node, topics, callback
        self._kinds = {f"{k.__module__.split('.')[0]}/msg/{k.__name__}": k for k in kinds}
        self._subscription: Any = None
        self._chosen: tuple[str, str, bool] | None = None
        self.name = node.resolve_topic_name(topics[0])
        self.fault: str | None = None
        self._look()
        node.every(_LOOK_S, self._look)

    def _look(self) -> None:
        self.fault = f"Nothing publishes {self.name}."
        for topic in self._topics:
            publishers = self._node.get_publishers_info_by_topic(topic)
            if usable := [each for each in publishers if each.topic_type in self._kinds]:
                reliable = all(
                    each.qos_profile.reliability == ReliabilityPolicy.RELIABLE for each in usable
                )
                self._subscribe(topic, usable[0].topic_type, reliable)
                self.fault = None
                return
            if publishers:
                wanted = " or ".join(self._kinds)
                self.fault = f"{self.name} is a {publishers[0].topic_type}, not a {wanted}."

    @property
    def is_best_effort(self) -> bool:
        """Whether pieces of a large message can be lost for good."""
        return self._chosen is not None and not self._chosen[2]

    def _subscribe(self, topic: str, kind: str, reliable: bool) -> None:
        if (topic, kind, reliable) != self._chosen:
            self._chosen = topic, kind, reliable
            if self._subscription:
                self._node.destroy_subscription(self._subscription)
            self._subscription = self._node.create_subscription(
                self._kinds[kind], topic, self._callback, NEWEST_OUT if reliable else NEWEST_IN
            )
