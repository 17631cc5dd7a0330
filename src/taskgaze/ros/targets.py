"""Following a point that is given in some frame, as a direction from the head."""

from collections.abc import Callable
from typing import Any

import numpy as np
from rclpy.time import Time

from taskgaze.arrays import Array
from taskgaze.errors import InputError
from taskgaze.geometry.angles import head_axes, to_aims
from taskgaze.records import Observation, Odometry
from taskgaze.ros.histories import BaseHistory
from taskgaze.ros.node import TaskgazeNode

Aim = Callable[[Observation], Array]
"""Gives a target's pan and tilt at each observation, or raises `InputError`."""


class Targets:
    """Knows the base's, the camera's and the odometry's frames itself, and asks TF for others."""

    def __init__(self, node: TaskgazeNode, base: BaseHistory | None) -> None:
        self._node, self._base = node, base
        self._head_m = np.array([0.0, 0.0, node.scenario.head.height_m])
        self._tf: Any = None

    def aim_at(self, target: Any) -> Aim:
        """Return the aim for a `PointStamped`. A point in the camera's frame is fixed at once."""
        frame = target.header.frame_id.lstrip("/") or self._node.base_frame
        point_m = np.array([target.point.x, target.point.y, target.point.z])
        if not np.isfinite(point_m).all():
            raise InputError("The point is not finite.")
        if frame == self._node.base_frame:
            return lambda _: to_aims(point_m - self._head_m)
        if frame == self._node.camera_frame:
            return _once(lambda seen: _from_optical(point_m, seen))
        if frame == ((self._base and self._base.frame) or "odom"):
            return self._from_odometry(point_m)
        return self._from_tf(point_m, frame)

    def _from_odometry(self, point_m: Array) -> Aim:
        latest: Odometry | None = None

        def aim(seen: Observation) -> Array:
            nonlocal latest
            if (latest := seen.odometry or latest) is None:
                raise InputError("The point is in the odometry's frame, but no odometry arrives.")
            offset_m = point_m - self._head_m - (latest.x_m, latest.y_m, 0.0)
            return to_aims(head_axes(latest.yaw_rad, 0.0) @ offset_m)

        return aim

    def _from_tf(self, point_m: Array, frame: str) -> Aim:
        node = self._node
        try:
            import tf2_ros
        except ModuleNotFoundError:
            raise InputError(
                f"The frame '{frame}' needs tf2_ros, which is not installed. "
                f"Give the point in {node.base_frame}, {node.camera_frame} or odom."
            ) from None
        if self._tf is None:  # not sooner, because a busy /tf is costly to follow in Python
            self._tf = tf2_ros.TransformListener(tf2_ros.Buffer(), node)

        def aim(_: Observation) -> Array:
            try:
                found = self._tf.buffer.lookup_transform(node.base_frame, frame, Time())
            except tf2_ros.TransformException as error:
                raise InputError(f"TF cannot place the frame '{frame}': {error}") from None
            return to_aims(transformed(point_m, found.transform) - self._head_m)

        return aim


def transformed(point_m: Array, transform: Any) -> Array:
    """Apply a `geometry_msgs/Transform` to a point."""
    q, shift = transform.rotation, transform.translation
    axis = np.array([q.x, q.y, q.z])
    turned_m = point_m + 2 * np.cross(axis, np.cross(axis, point_m) + q.w * point_m)
    return np.asarray(turned_m + np.array([shift.x, shift.y, shift.z]))


def _from_optical(point_m: Array, seen: Observation) -> Array:
    right, down, ahead = point_m
    return to_aims(np.array([ahead, -right, -down]) @ head_axes(seen.pan_rad, seen.tilt_rad))


def _once(aim: Aim) -> Aim:
    found: list[Array] = []

    def first(seen: Observation) -> Array:
        if not found:
            found.append(aim(seen))
        return found[0]

    return first
