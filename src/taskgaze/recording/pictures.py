"""The pictures in a recording. They illustrate it; decisions are replayed from observations."""

from math import inf

import cv2
import numpy as np

from taskgaze.arrays import Image

TOPIC = "examined/compressed"
FORMAT = "rgb8; jpeg compressed bgr8"  # as image_transport words it
RATE_HZ = 10
_WIDTH_PX = 640


class Thinner:
    """Picks at most about `RATE_HZ` frames from each second of stamps."""

    def __init__(self) -> None:
        self._kept_s = -inf

    def keeps(self, stamp_s: float) -> bool:
        """Return whether this frame is one of them."""
        if due := abs(stamp_s - self._kept_s) >= 0.9 / RATE_HZ:
            self._kept_s = stamp_s
        return due


def to_jpeg(rgb: Image) -> bytes:
    """Compress a frame, shrinking a wide one."""
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    if (scale := _WIDTH_PX / max(rgb.shape)) < 1:
        bgr = cv2.resize(bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def from_jpeg(jpeg: bytes) -> Image | None:
    """Return the frame, or None if the bytes are not a picture."""
    bgr = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    return None if bgr is None else np.asarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), np.uint8)
