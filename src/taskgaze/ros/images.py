"""`sensor_msgs` images as RGB arrays and back, without cv_bridge, whose builds need numpy 1."""

import re
from array import array
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from sensor_msgs.msg import Image as ImageMessage

from taskgaze.arrays import Image
from taskgaze.cameras import CameraError

# Channels, and OpenCV's conversion. ROS names a Bayer pattern by its first row, OpenCV by its
# second. The names 8UC3 and 8UC4 give no order; OpenCV's own is what publishers mean by them.
_LAYOUTS: dict[str, tuple[int, int | None]] = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    "bayer_rggb": (1, cv2.COLOR_BayerBG2RGB),
    "bayer_bggr": (1, cv2.COLOR_BayerRG2RGB),
    "bayer_gbrg": (1, cv2.COLOR_BayerGR2RGB),
    "bayer_grbg": (1, cv2.COLOR_BayerGB2RGB),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUY2),
    "nv12": (1, cv2.COLOR_YUV2RGB_NV12),
    "nv21": (1, cv2.COLOR_YUV2RGB_NV21),
}
_ALIASES = {
    "yuv422": "uyvy",
    "yuv422_yuy2": "yuyv",
    **{
        f"{n}UC{c}": f"{name}{n}"
        for n in (8, 16)
        for c, name in ((1, "mono"), (3, "bgr"), (4, "bgra"))
    },
}
_BITS = re.compile(r"(.*?)(8|16)?")


def image_message(pixels: NDArray[Any], header: Any, encoding: str = "rgb8") -> Any:
    """Return an array as a `sensor_msgs/Image`; the encoding must suit its shape and type."""
    height_px, width_px = pixels.shape[:2]
    message = ImageMessage(header=header, height=height_px, width=width_px, encoding=encoding)
    message.step = pixels.nbytes // height_px
    message.data = array("B", pixels.tobytes())  # rclpy checks any other kind byte by byte
    return message


def rgb_of(message: Any) -> Image:
    """Return the picture in an `Image` or a `CompressedImage`, or raise `CameraError`."""
    try:
        return _decode_raw(message) if hasattr(message, "encoding") else _decompress(message)
    except cv2.error:
        raise CameraError(
            "An image is empty, or of a size that its encoding cannot have."
        ) from None


def _decode_raw(message: Any) -> Image:
    parts = _BITS.fullmatch(_ALIASES.get(message.encoding, message.encoding))
    if parts is None or parts[1] not in _LAYOUTS:
        raise CameraError(
            f"Images in the encoding '{message.encoding}' are not pictures that can be read. "
            "Give camera.source a colour or grey topic."
        )
    channels, conversion = _LAYOUTS[parts[1]]
    depth = 2 if parts[2] == "16" else 1
    rows = message.height * 3 // 2 if parts[1].startswith("nv") else message.height
    row_bytes, data = message.width * channels * depth, np.frombuffer(message.data, np.uint8)
    if not (rows and 0 < row_bytes <= message.step and rows * message.step <= data.size):
        raise CameraError(
            f"A {message.width} × {message.height} {message.encoding} image has a step of "
            f"{message.step} and {data.size} bytes, which do not fit it."
        )
    packed = data[: rows * message.step].reshape(rows, message.step)[:, :row_bytes]
    high_bytes = packed[:, 0 if message.is_bigendian else depth - 1 :: depth]
    pixels = np.ascontiguousarray(high_bytes).reshape(rows, message.width, channels)
    return pixels if conversion is None else np.asarray(cv2.cvtColor(pixels, conversion), np.uint8)


def _decompress(message: Any) -> Image:
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    bgr = cv2.imdecode(np.frombuffer(message.data, np.uint8), flags)
    if bgr is None:
        raise CameraError(f"A compressed image ('{message.format}') is not a JPEG or a PNG.")
    # image_transport writes "<the camera's encoding>; jpeg compressed <what it encoded>". A Bayer
    # mosaic stays unless it was made grey, and older versions kept RGB order as if it were BGR.
    source, _, stored = message.format.partition(";")
    if (mosaic := re.fullmatch(r"(bayer_\w{4})\d+", source)) and "mono" not in stored:
        return np.asarray(cv2.cvtColor(bgr[..., 0], _LAYOUTS[mosaic[1]][1] or 0), np.uint8)
    is_rgb = "compressed rgb" in stored
    return np.asarray(bgr if is_rgb else cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), np.uint8)
