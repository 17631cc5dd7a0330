"""Subscribing to a fast stream of poses, of which a busy node must not fall behind."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

_DEPTH = 50


def subscribe_to_all(node: Node, kind: Any, topic: str, callback: Callable[[Any], None]) -> Any:
    """Call back with everything that is waiting, each time the executor gets round to the topic.

    rclpy takes one message a turn, so slow turns would leave each pose a full queue late.
    """

    def receive(message: Any) -> None:
        callback(message)
        for _ in range(_DEPTH):
            with subscription.handle:
                taken = subscription.handle.take_message(kind, False)
            if taken is None:
                break
            callback(taken[0])

    qos = QoSProfile(depth=_DEPTH, reliability=ReliabilityPolicy.BEST_EFFORT)
    subscription = node.create_subscription(kind, topic, receive, qos)
    return subscription
