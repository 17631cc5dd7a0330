"""Sweeping the head a few degrees while following corners in the picture."""

import time
from math import radians

import cv2
import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.cameras.feed import CameraFeed, Capture
from taskgaze.cameras.motion_fit import MAX_DELAY_S, Calibration, Sweep, fit_motion
from taskgaze.cameras.protocols import CameraError, CameraSource
from taskgaze.cameras.sources import turns_with_head
from taskgaze.errors import InputError
from taskgaze.heads.mount import MountedHead
from taskgaze.heads.servo import HeadServo
from taskgaze.heads.small_moves import go_to, nudged, require_within_limits, slowed
from taskgaze.robot import CameraSettings, HeadSettings

MAX_NUDGE_DEG = 5.0
MIN_TRAVEL_RAD = radians(2)
MIN_CORNERS = 8
LONGEST_GAP_S = 3.0  # a wireless stream may pause, and carry on
WARM_UP_S = 1.0  # a camera's exposure settles, and a stream's backlog clears


def calibrate(
    camera: CameraSettings,
    head: HeadSettings,
    source: CameraSource | None = None,
    mounted: MountedHead | None = None,
) -> Calibration:
    """Measure the camera on its head. The file's own camera and head are opened unless given."""
    pan_moves, tilt_moves = (high - low >= MIN_TRAVEL_RAD for low, high in head.limits_rad)
    if not (pan_moves or tilt_moves) or not (source or turns_with_head(camera, head)):
        raise InputError(
            "Calibration needs a live camera on a head that turns. "
            "Set camera.source to a device or a stream, and head.driver to your head."
        )
    head, readings = slowed(head), []
    feed = CameraFeed(camera.model_copy(update={"delay_s": 0.0}), source)
    servo = HeadServo(head, mounted, on_pose=lambda *reading: readings.append(reading))
    start_rad = servo.connect()
    with servo, feed:
        require_within_limits(head, start_rad)
        feed.wait_until_working()
        go_to(servo, head, start_rad := head.clamp(*start_rad), linger_s=WARM_UP_S)
        corners = _Corners(feed)
        # In a narrow view, a full nudge would push the corners out of the picture.
        nudge_rad = radians(min(MAX_NUDGE_DEG, camera.hfov_deg / 10))
        for axis in np.flatnonzero([pan_moves, tilt_moves]):
            for by_rad in (nudge_rad, -nudge_rad, 0.0):
                go_to(servo, head, nudged(head, start_rad, int(axis), by_rad), corners.follow)
        until_s = time.monotonic() + MAX_DELAY_S
        while time.monotonic() < until_s:
            corners.follow()
    sweep = Sweep(*corners.tracks(), np.array(readings))
    return fit_motion(sweep, camera.lens, (pan_moves, tilt_moves))


class _Corners:
    """Matches every frame with the first, so that errors do not add up."""

    def __init__(self, feed: CameraFeed) -> None:
        self._feed = feed
        while (first := self._next()) is None:
            pass
        self._first = _grey(first)
        points = cv2.goodFeaturesToTrack(self._first, 150, 0.02, self._first.shape[1] / 50)
        self._require_enough(0 if points is None else len(points))
        self._frames_s, self._points = [first.stamp_s], [points]
        self._kept = np.ones(len(points), bool)

    def follow(self) -> None:
        if (capture := self._next()) is None:
            return
        points, found, _ = cv2.calcOpticalFlowPyrLK(
            self._first,
            _grey(capture),
            self._points[0],
            self._points[-1].copy(),
            maxLevel=4,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        inside = ((points >= 0) & (points < self._first.shape[::-1])).reshape(-1, 2).all(axis=1)
        self._kept &= inside & (found.ravel() == 1)
        self._frames_s.append(capture.stamp_s)
        self._points.append(points)

    def tracks(self) -> tuple[Array, Array]:
        """Return the frames' times, and the corners that stayed in all of them."""
        self._require_enough(int(self._kept.sum()))
        points_px = np.array(self._points, float).reshape(len(self._points), -1, 2)
        return np.array(self._frames_s), points_px[:, self._kept]

    def _next(self) -> Capture | None:
        capture = self._feed.take(0.02)
        if capture is None and not self._feed.arrivals.any_within(LONGEST_GAP_S):
            raise CameraError(self._feed.health.message)
        return capture

    @staticmethod
    def _require_enough(count: int) -> None:
        if count < MIN_CORNERS:
            raise CameraError(
                "The picture has too little detail to follow. "
                "Point the camera at a still, well lit, cluttered scene."
            )


def _grey(capture: Capture) -> Image:
    return np.asarray(cv2.cvtColor(capture.rgb, cv2.COLOR_RGB2GRAY), np.uint8)
