"""A USB or built-in camera, through OpenCV."""

import os
import sys
from pathlib import Path

import cv2
import numpy as np

from taskgaze.arrays import Image
from taskgaze.cameras.protocols import CameraError
from taskgaze.robot import CameraSettings


class DeviceCamera:
    """A camera given by its number, or by its path under /dev."""

    def __init__(self, source: str, camera: CameraSettings) -> None:
        self._source, self._camera = source, camera
        self._capture = cv2.VideoCapture()

    def open(self) -> None:
        device = int(self._source) if self._source.isdecimal() else self._source
        backend = cv2.CAP_ANY
        if sys.platform == "linux":
            _require_access(Path(f"/dev/video{device}" if isinstance(device, int) else device))
            backend = cv2.CAP_V4L2
        if not self._capture.open(device, backend):
            raise CameraError(
                f"Camera {device} does not open. Another program may be using it, "
                "or it is not a capture device: try the next number."
            )
        # Raw pixels fill USB 2 beyond 640 × 480 at 30 Hz. Cameras without MJPEG ignore this.
        self._capture.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._camera.width_px)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._camera.height_px)
        self._capture.set(cv2.CAP_PROP_FPS, self._camera.rate_hz)

    def read(self) -> Image:
        got_one, bgr = self._capture.read()
        if not got_one:
            raise CameraError(f"Camera {self._source} stopped sending frames. Check its cable.")
        return np.asarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), np.uint8)

    def close(self) -> None:
        self._capture.release()


def _require_access(path: Path) -> None:
    if not path.exists():
        present = ", ".join(sorted(str(each) for each in Path("/dev").glob("video*"))) or "none"
        raise CameraError(f"There is no camera at {path}. Cameras found: {present}.")
    if not os.access(path, os.R_OK | os.W_OK):
        raise CameraError(
            f"No permission to use {path}. Run `sudo usermod -aG video $USER` and log in again."
        )
