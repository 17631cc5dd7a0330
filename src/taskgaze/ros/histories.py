"""Where the head and the base were when a frame was captured, from their topics."""

import time
from math import atan2, cos, inf, sin
from threading import Condition
from typing import Any

from nav_msgs.msg import Odometry as OdometryMessage
from sensor_msgs.msg import JointState

from taskgaze.cameras import turns_with_head
from taskgaze.errors import InputError
from taskgaze.geometry.pose_history import PoseHistory
from taskgaze.heads import DriverSettings
from taskgaze.records import Odometry
from taskgaze.ros.backlog import subscribe_to_all
from taskgaze.ros.joints import OWN_JOINTS, JointReader
from taskgaze.ros.messages import odometry_of, stamp_of
from taskgaze.ros.node import TaskgazeNode
from taskgaze.ros.ros2_control import control_settings

_SILENT_S = 0.5
_AHEAD_S = 0.03  # motion can be carried on this far past the newest pose
_WAIT_S = 0.1


class HeadHistory:
    """The head's past poses, from the `head` node's `joint_states` or from ros2_control's."""

    def __init__(self, node: TaskgazeNode) -> None:
        control = control_settings(head := node.scenario.head)
        self._mounting = control or DriverSettings()
        self._joints = control.reader(head) if control else JointReader(OWN_JOINTS)
        self._node, self._poses, self._heard_s = node, PoseHistory(), -inf
        self._changed, self._newest_s = Condition(), -inf
        subscription = subscribe_to_all(node, JointState, "joint_states", self._receive)
        self._topic = subscription.topic_name

    def at(self, stamp_s: float, wait: bool = True) -> tuple[float, float] | None:
        """Return the pan and tilt at that moment, or None if they are not known.

        A frame can overtake its poses. A worker thread may wait for them; a callback must not.
        """
        with self._changed:
            self._changed.wait_for(lambda: stamp_s - self._newest_s <= _AHEAD_S, _WAIT_S * wait)
        return self._poses.at(stamp_s)

    def why_unknown(self) -> str:
        """Return the likely reason that `at` found no pose."""
        if time.monotonic() - self._heard_s > _SILENT_S:
            return f"The head's pose does not arrive on {self._topic}. Check the head."
        return (
            f"Frames are stamped far from any pose on {self._topic}. Give the camera and the "
            "head one clock; with a bag or a simulator, set use_sim_time."
        )

    def _receive(self, message: Any) -> None:
        if joints_rad := self._joints.read(message):
            self._heard_s = time.monotonic()
            stamp_s = stamp_of(message) or self._node.now_s()
            self._poses.add(stamp_s, *self._mounting.to_robot(*joints_rad))
            with self._changed:
                self._newest_s = stamp_s
                self._changed.notify()


def history_if_turning(node: TaskgazeNode) -> HeadHistory | None:
    """Follow the head's poses, unless the picture does not turn with it."""
    camera, head = node.scenario.camera, node.scenario.head
    turns = node.parameters.declare(
        "turns_with_head",
        turns_with_head(camera, head) and any(low < high for low, high in head.limits_rad),
        "False if the picture does not follow joint_states, as a fixed camera's does not.",
    )
    return HeadHistory(node) if turns else None


class BaseHistory:
    """The base's past poses, from `odom`.

    Attributes:
        frame: The name of the odometry's frame, once a message has come.
    """

    def __init__(self, node: TaskgazeNode) -> None:
        self.frame: str | None = None
        self._node, self._places, self._headings = node, PoseHistory(), PoseHistory()
        subscribe_to_all(node, OdometryMessage, "odom", self._receive)

    def at(self, stamp_s: float) -> Odometry | None:
        """Return the pose at that moment, or None if it is not known."""
        place_m, heading = self._places.at(stamp_s), self._headings.at(stamp_s)
        return Odometry(*place_m, atan2(*heading)) if place_m and heading else None

    def _receive(self, message: Any) -> None:
        try:
            pose = odometry_of(message)
        except InputError as error:
            self._node.complain(f"Dropped a message on odom: {error}")
            return
        self.frame, stamp_s = message.header.frame_id, stamp_of(message) or self._node.now_s()
        self._places.add(stamp_s, pose.x_m, pose.y_m)
        self._headings.add(stamp_s, sin(pose.yaw_rad), cos(pose.yaw_rad))  # no seam at ±π
