"""The topics of one ros2_control controller, used from a single thread with no spinning."""

import time
from collections.abc import Mapping
from math import inf
from typing import Any

import rclpy
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from taskgaze.heads import HeadError
from taskgaze.ros.backlog import subscribe_to_all
from taskgaze.ros.joints import JointReader

_CONNECT_S = 3.0
_SILENT_S = 0.25
_TOPICS = {
    "trajectory": (JointTrajectory, "joint_trajectory"),
    "position": (Float64MultiArray, "commands"),
}


class ControlLink:
    """A small node of its own, so that `head check` and a run without nodes can use it too.

    Attributes:
        pose_rad: The joints' latest positions.
    """

    def __init__(self, controller: str, interface: str, joints: JointReader) -> None:
        if not rclpy.ok():
            rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        self._node = rclpy.create_node(
            "head_driver",
            cli_args=["--ros-args", "-r", "__node:=head_driver"],  # launch renames all others
            start_parameter_services=False,
        )
        self._kind, topic = _TOPICS[interface]
        self._publisher = self._node.create_publisher(self._kind, f"{controller}/{topic}", 1)
        self._subscription = subscribe_to_all(self._node, JointState, "joint_states", self._receive)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)
        self._joints, self._messages, self._heard_s = joints, 0, -inf
        self.pose_rad = (0.0, 0.0)

    def connect(self) -> None:
        """Wait for discovery. If that fails, `read` says what is missing."""
        deadline_s = time.monotonic() + _CONNECT_S
        while self._fault() and time.monotonic() < deadline_s:
            self._executor.spin_once(timeout_sec=0.05)

    def read(self) -> tuple[float, float]:
        """Return the newest positions, or raise `HeadError`."""
        idle = 0
        while idle < 2:  # after each callback, the executor takes a turn to wake itself
            before = self._messages
            self._executor.spin_once(timeout_sec=0)
            idle = idle + 1 if self._messages == before else 0
        if fault := self._fault():
            raise HeadError(fault)
        return self.pose_rad

    def send(self, positions_rad: Mapping[str, float], duration_s: float) -> None:
        """Command the joints. A trajectory's stamp stays 0, which means now on any clock."""
        positions = [float(each) for each in positions_rad.values()]
        if self._kind is Float64MultiArray:
            self._publisher.publish(Float64MultiArray(data=positions))
        else:
            point = JointTrajectoryPoint(positions=positions)
            point.time_from_start = Duration(seconds=duration_s).to_msg()
            self._publisher.publish(JointTrajectory(joint_names=[*positions_rad], points=[point]))

    def close(self) -> None:
        """Leave the graph."""
        self._executor.shutdown()
        self._node.destroy_node()

    def _receive(self, message: Any) -> None:
        self._messages += 1
        if pose_rad := self._joints.read(message):
            self.pose_rad, self._heard_s = pose_rad, time.monotonic()

    def _fault(self) -> str | None:
        states = self._subscription.topic_name
        if self._messages and self._joints.missing:
            return (
                f"{states} has no position for {' or '.join(sorted(self._joints.missing))}. "
                "Set head.driver.pan_joint and tilt_joint to the names in the robot's URDF."
            )
        if time.monotonic() - self._heard_s > _SILENT_S:
            return f"Nothing arrives on {states}. Is joint_state_broadcaster active?"
        if not self._publisher.get_subscription_count():
            return (
                f"No controller listens on {self._publisher.topic_name}. "
                "Check head.driver.controller and head.driver.interface."
            )
        return None
