"""`cmd_vel` from the decisions' `legs` action, and the stop when those cease."""

import time
from math import inf, isfinite

from geometry_msgs.msg import Twist, TwistStamped

from taskgaze.records import Gaze
from taskgaze.ros.messages import header
from taskgaze.ros.node import TaskgazeNode

_REPEAT_S = 0.05
_STOPS = 5  # a base that listens best-effort may miss one


class Steering:
    """Drives the base only while a behaviour steers, so that others may at any other time."""

    def __init__(self, node: TaskgazeNode) -> None:
        declare = node.parameters.declare
        self._stamped = declare("stamped_twist", False, "Publish TwistStamped on cmd_vel.")
        self._stop_after_s = declare(
            "stop_after_s", 0.4, "Stop the base when no new decision has come.", low=0.05, high=10
        )
        self._node = node
        self._publisher = node.create_publisher(
            TwistStamped if self._stamped else Twist, "cmd_vel", 1
        )
        self._velocity: tuple[float, float] | None = None
        self._stamp_s, self._heard_s, self._stops_left = inf, -inf, 0
        node.every(_REPEAT_S, self._repeat)
        node.resources.callback(self._stop_for_good)

    def follow(self, gaze: Gaze) -> None:
        """Take a decision. One that is merely repeated does not keep the base going."""
        if gaze.stamp_s == self._stamp_s:
            return
        self._stamp_s, self._heard_s = gaze.stamp_s, time.monotonic()
        values = gaze.actions["legs"].values if "legs" in gaze.actions else ()
        if len(values) == 2 and all(map(isfinite, values)):
            self._velocity = values[0], values[1]
            self._publish(*self._velocity)
        else:
            self.stop()

    def stop(self) -> None:
        """Stop the base, if it was being driven."""
        if self._velocity:
            self._velocity, self._stops_left = None, _STOPS
            self._publish(0.0, 0.0)

    def _repeat(self) -> None:
        if time.monotonic() - self._heard_s > self._stop_after_s:
            self.stop()
        if self._velocity:
            self._publish(*self._velocity)
        elif self._stops_left:
            self._stops_left -= 1
            self._publish(0.0, 0.0)

    def _stop_for_good(self) -> None:
        if self._velocity:
            self.stop()
            time.sleep(_REPEAT_S)  # for the message to leave before the publisher closes

    def _publish(self, forward_m_s: float, left_rad_s: float) -> None:
        message = twist = Twist()
        twist.linear.x, twist.angular.z = forward_m_s, left_rad_s
        if self._stamped:
            message = TwistStamped(header=header(self._node.now_s(), self._node.base_frame))
            message.twist = twist
        self._publisher.publish(message)
