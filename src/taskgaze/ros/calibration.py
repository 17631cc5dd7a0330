"""Turning a real lens's images and pixels into the file's ideal lens's, by `camera_info`."""

from math import atan, degrees
from typing import Any

import cv2
import numpy as np
from sensor_msgs.msg import CameraInfo

from taskgaze.arrays import Array, Image
from taskgaze.cameras import CameraError
from taskgaze.cameras.feed import same_shape
from taskgaze.geometry.lens import Lens

_MODELS = ("", "plumb_bob", "rational_polynomial", "equidistant")
_SAME_PX = 0.25  # an image that would move less than this is left as it is


def camera_info(lens: Lens, header: Any) -> Any:
    """Return the `CameraInfo` of an ideal lens."""
    matrix = _matrix_of(lens)
    return CameraInfo(
        header=header,
        width=lens.width_px,
        height=lens.height_px,
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=matrix.ravel(),
        r=np.eye(3).ravel(),
        p=np.hstack([matrix, np.zeros((3, 1))]).ravel(),
    )


class Calibration:
    """A calibrated camera, seen through the file's lens.

    Attributes:
        size_px: The width and height of the images that it delivers, after binning and cropping.
        hfov_deg: Their field of view, leaving distortion aside.
    """

    def __init__(self, info: Any, lens: Lens, rectified: bool = False) -> None:
        """`info` must be calibrated (`k[0]` is not 0); `rectified` images are described by `p`."""
        if info.distortion_model not in _MODELS:
            raise CameraError(f"camera_info has the unknown model '{info.distortion_model}'.")
        matrix = np.reshape(info.p, (3, 4))[:, :3] if rectified else np.reshape(info.k, (3, 3))
        self._fisheye = info.distortion_model == "equidistant" and not rectified
        self._distortion = np.zeros(4 if self._fisheye else 14)
        given = np.array([] if rectified else info.d[: len(self._distortion)])
        self._distortion[: len(given)] = given
        if not (np.isfinite([*matrix.flat, *given]).all() and matrix.diagonal().min() > 0):
            raise CameraError("camera_info holds values that no lens has. Calibrate the camera.")
        roi = info.roi
        self._full_px = np.array([roi.width or info.width, roi.height or info.height])
        if not self._full_px.all():
            raise CameraError("camera_info has no width or height. Calibrate the camera.")
        self._matrix = matrix - [[0, 0, roi.x_offset], [0, 0, roi.y_offset], [0, 0, 0]]
        width_px, height_px = self._full_px // (info.binning_x or 1, info.binning_y or 1)
        self.size_px = int(width_px), int(height_px)
        self.hfov_deg = degrees(2 * atan(self._full_px[0] / 2 / matrix[0, 0]))
        self._lens, self._ideal = lens, _matrix_of(lens)
        self._maps: dict[tuple[int, int], Any] = {}

    def straighten(self, rgb: Image) -> Image:
        """Return the image that the ideal lens would have given, black where nothing is known."""
        size_px = rgb.shape[1], rgb.shape[0]
        if size_px not in self._maps:
            self._maps = {size_px: self._make_maps(size_px)}
        if (maps := self._maps[size_px]) is None:
            return rgb
        return np.asarray(cv2.remap(rgb, maps[0], maps[1], cv2.INTER_LINEAR), np.uint8)

    def straighten_points(self, pixels_px: Array, size_px: tuple[int, int]) -> Array:
        """Return where (n, 2) pixels of an image of that size fall in the ideal lens."""
        points, matrix = pixels_px.reshape(-1, 1, 2), self._scaled(size_px)
        if self._fisheye:
            found = cv2.fisheye.undistortPoints(points, matrix, self._distortion, P=self._ideal)
        else:
            # OpenCV stops after five iterations, pixels short in a wide lens's corners.
            undistort = getattr(cv2, "undistortPointsIter", cv2.undistortPoints)  # merged in 5.0
            until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 50, 1e-3)
            found = undistort(
                points, matrix, self._distortion, R=None, P=self._ideal, criteria=until
            )
        return np.asarray(found, np.float64).reshape(-1, 2)

    def _scaled(self, size_px: tuple[int, int]) -> Array:
        """Binning and resizing both scale about the image's corner, half a pixel out."""
        across, down = size_px / self._full_px
        scale = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])
        scaled: Array = scale @ self._matrix
        return scaled

    def _make_maps(self, size_px: tuple[int, int]) -> Any:
        if not same_shape(size_px, self.size_px):
            raise CameraError(
                "The camera's images are {} × {}, but its camera_info is for {} × {}. "
                "Calibrate it at the size in use.".format(*size_px, *self.size_px)
            )
        make = cv2.fisheye.initUndistortRectifyMap if self._fisheye else cv2.initUndistortRectifyMap
        wanted_px = self._lens.width_px, self._lens.height_px
        matrix = self._scaled(size_px)
        us, vs = make(matrix, self._distortion, np.eye(3), self._ideal, wanted_px, cv2.CV_32FC1)
        moved_px = np.abs(np.stack([vs, us]) - np.indices(us.shape)).max()
        if size_px == wanted_px and moved_px < _SAME_PX:
            return None
        return cv2.convertMaps(us, vs, cv2.CV_16SC2)


def _matrix_of(lens: Lens) -> Array:
    (u_px, v_px), focal_px = lens.centre_px, lens.focal_px
    return np.array([[focal_px, 0, u_px], [0, focal_px, v_px], [0, 0, 1]])
