"""A node's health on /diagnostics (REP 107): every second, and at once when it changes."""

import time
from collections.abc import Mapping
from math import inf

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from taskgaze.health import Health, Level

CHECK_S = 0.1
_REPEAT_S = 1.0
_COMPLAINT_S = 2.0  # how long a passing fault stays on show
_QUIET_S = 5.0  # no warning is logged this soon after the start, or after another line


class Diagnostics:
    """Publishes a node's health, and logs its changes without flooding the log."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._published = self._logged = self._complaint = Health(Level.OK, "")
        self._published_s = self._complained_s = -inf
        self._quiet_until_s = time.monotonic() + _QUIET_S

    def complain(self, message: str) -> None:
        """Show a fault that has no lasting state, such as one bad message."""
        self._complained_s, self._complaint = time.monotonic(), Health(Level.ERROR, message)

    def update(self, health: Health, figures: Mapping[str, object]) -> None:
        """Take the present health; call it every `CHECK_S`."""
        now_s = time.monotonic()
        if now_s - self._complained_s < _COMPLAINT_S:
            health = self._complaint
        if health.level is not Level.WARN or now_s > self._quiet_until_s:
            self._log(health)
        if health != self._published or now_s - self._published_s >= _REPEAT_S:
            self._published, self._published_s = health, now_s
            status = DiagnosticStatus(
                level=bytes([health.level]),
                name=self._node.get_fully_qualified_name(),
                message=health.message,
                hardware_id="taskgaze",
                values=[KeyValue(key=key, value=str(value)) for key, value in figures.items()],
            )
            array = DiagnosticArray(status=[status])
            array.header.stamp = self._node.get_clock().now().to_msg()
            self._publisher.publish(array)

    def _log(self, health: Health) -> None:
        before, self._logged = self._logged, health
        if health == before or health.level is before.level is Level.OK:
            return
        self._quiet_until_s = time.monotonic() + _QUIET_S
        # rclpy ties a severity to the line that logs, so each needs its own.
        if health.level is Level.ERROR:
            self._node.get_logger().error(health.message)
        elif health.level is Level.WARN:
            self._node.get_logger().warning(health.message)
        else:
            self._node.get_logger().info(health.message)
