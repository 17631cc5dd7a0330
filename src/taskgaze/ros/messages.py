"""Records and poses as rclpy's messages, and back."""

from functools import cache
from importlib import import_module
from math import atan2, cos, sin
from typing import Any

from nav_msgs.msg import Odometry as OdometryMessage
from sensor_msgs.msg import JointState

from taskgaze.recording.layout import layout_of, pack, pack_header
from taskgaze.records import Odometry


@cache
def _class_named(name: str) -> Any:
    package, kind = name.split("/")
    return getattr(import_module(f"{package}.msg"), kind)


def _make(name: str, fields: dict[str, Any]) -> Any:
    return _class_named(name)(**fields)


def message_class(kind: type) -> Any:
    """Return the `taskgaze_msgs` class that carries a kind of record."""
    return _class_named(layout_of(kind).type)


def to_message(record: object, frame_id: str = "") -> Any:
    """Return a record as its message; `recording.layout.unpack` turns it back."""
    message = pack(record, _make)
    if hasattr(message, "header"):
        message.header.frame_id = frame_id
    return message


def header(stamp_s: float, frame_id: str = "") -> Any:
    """Return a `std_msgs/Header`."""
    return pack_header(stamp_s, frame_id, _make)


def stamp_of(message: Any) -> float:
    """Return the time in a message's header, in seconds."""
    return float(message.header.stamp.sec + message.header.stamp.nanosec / 1e9)


def joint_state(stamp_s: float, names: tuple[str, str], pose_rad: tuple[float, float]) -> Any:
    """Return the head's pose as a `sensor_msgs/JointState`."""
    return JointState(header=header(stamp_s), name=names, position=[*map(float, pose_rad)])


def odometry_message(stamp_s: float, odometry: Odometry, base_frame: str) -> Any:
    """Return the base's pose as a `nav_msgs/Odometry`."""
    message = OdometryMessage(header=header(stamp_s, "odom"), child_frame_id=base_frame)
    position, turn = message.pose.pose.position, message.pose.pose.orientation
    position.x, position.y = float(odometry.x_m), float(odometry.y_m)
    turn.z, turn.w = sin(odometry.yaw_rad / 2), cos(odometry.yaw_rad / 2)
    return message


def odometry_of(message: Any) -> Odometry:
    """Return the position on the ground and the yaw in a `nav_msgs/Odometry`."""
    position, q = message.pose.pose.position, message.pose.pose.orientation
    yaw_rad = atan2(2 * (q.w * q.z + q.x * q.y), q.w * q.w + q.x * q.x - q.y * q.y - q.z * q.z)
    return Odometry(position.x, position.y, yaw_rad)
