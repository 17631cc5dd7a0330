"""A decision drawn for RViz: the look, the bids, and each track with its uncertainty."""

from math import sqrt
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from taskgaze.arrays import Array
from taskgaze.geometry.angles import to_rays
from taskgaze.recording.pictures import Thinner
from taskgaze.records import Gaze, Track
from taskgaze.ros.node import NEWEST_OUT, TaskgazeNode
from taskgaze.worlds.colours import colours_for, to_rgb

_RANGE_M = 2.0  # where a thing is drawn if only its direction is known
_SIGMAS = 2


class Markers:
    """Publishes on `markers`, a few times a second and only while someone listens."""

    def __init__(self, node: TaskgazeNode) -> None:
        self._publisher = node.create_publisher(MarkerArray, "markers", NEWEST_OUT)
        self._frame_id, self._thinner = node.base_frame, Thinner()
        self._head_m = np.array([0.0, 0.0, node.scenario.head.height_m])

    def show(self, gaze: Gaze) -> None:
        """Replace what was drawn before."""
        if not (self._publisher.get_subscription_count() and self._thinner.keeps(gaze.stamp_s)):
            return
        colours = colours_for([*gaze.bids, gaze.winner, *(track.label for track in gaze.tracks)])
        look = self._marker("gaze", Marker.ARROW, colours[gaze.winner], (0.03, 0.08, 0.12))
        look.points = [_point(self._head_m), _point(self._towards(gaze.pan_rad, gaze.tilt_rad))]
        bids = self._marker("bids", Marker.TEXT_VIEW_FACING, "#ffffff", (0.0, 0.0, 0.12))
        bids.text = "\n".join([gaze.reason, *(f"{n}: {bid:.2f}" for n, bid in gaze.bids.items())])
        bids.pose.position = _point(self._head_m + np.array([0.0, 0.0, 0.6]))
        drawn = [look, bids, *(self._track(track, colours[track.label]) for track in gaze.tracks)]
        for number, marker in enumerate(drawn):
            marker.id = number
        self._publisher.publish(MarkerArray(markers=[Marker(action=Marker.DELETEALL), *drawn]))

    def _track(self, track: Track, colour: str) -> Any:
        if track.position_m:
            centre_m = np.array([*track.position_m.value[:2], 0.0])
            variance_m2 = max(track.position_m.covariance[axis][axis] for axis in (0, 1))
        else:
            centre_m = self._towards(track.pan_rad, track.tilt_rad)
            variance_m2 = max(track.covariance_rad2[axis][axis] for axis in (0, 1)) * _RANGE_M**2
        size_m = min(max(2 * _SIGMAS * sqrt(max(variance_m2, 0.0)), 0.08), _RANGE_M)
        ball = self._marker("tracks", Marker.SPHERE, colour, (size_m, size_m, size_m))
        ball.pose.position, ball.color.a = _point(centre_m), 0.5
        return ball

    def _towards(self, pan_rad: float, tilt_rad: float) -> Array:
        return np.asarray(self._head_m + _RANGE_M * to_rays(np.array([pan_rad, tilt_rad])))

    def _marker(self, group: str, shape: int, colour: str, size_m: tuple[float, ...]) -> Any:
        red, green, blue = (each / 255 for each in to_rgb(colour))
        marker = Marker(ns=group, type=shape, color=ColorRGBA(r=red, g=green, b=blue, a=1.0))
        marker.header.frame_id = self._frame_id  # a stamp of 0 makes RViz use its newest transform
        marker.scale = Vector3(x=size_m[0], y=size_m[1], z=size_m[2])
        return marker


def _point(place_m: Array) -> Any:
    x, y, z = place_m.tolist()
    return Point(x=x, y=y, z=z)
