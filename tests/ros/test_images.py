from array import array

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sensor_msgs.msg import CompressedImage, Image

from taskgaze.cameras import CameraError
from taskgaze.ros.images import image_message, rgb_of
from taskgaze.ros.messages import header

R, G, B = 200, 60, 30
Y, U, V = 101, 94, 192  # the same colour in BT.601's studio range
LOW = 0xEE  # the less significant byte of a 16-bit value

# Each encoding's bytes for two rows of two pixels, from sensor_msgs/image_encodings.hpp.
TILES = {
    "rgb8": [[R, G, B] * 2] * 2,
    "bgr8": [[B, G, R] * 2] * 2,
    "8UC3": [[B, G, R] * 2] * 2,
    "rgba8": [[R, G, B, 9] * 2] * 2,
    "bgra8": [[B, G, R, 9] * 2] * 2,
    "8UC4": [[B, G, R, 9] * 2] * 2,
    "rgb16": [[LOW, R, LOW, G, LOW, B] * 2] * 2,
    "bgra16": [[LOW, B, LOW, G, LOW, R, 0, 0] * 2] * 2,
    "bayer_rggb8": [[R, G], [G, B]],
    "bayer_bggr8": [[B, G], [G, R]],
    "bayer_gbrg8": [[G, B], [R, G]],
    "bayer_grbg8": [[G, R], [B, G]],
    "bayer_rggb16": [[LOW, R, LOW, G], [LOW, G, LOW, B]],
    "uyvy": [[U, Y, V, Y]] * 2,
    "yuv422": [[U, Y, V, Y]] * 2,
    "yuyv": [[Y, U, Y, V]] * 2,
    "yuv422_yuy2": [[Y, U, Y, V]] * 2,
}


def message(rows, encoding, size_px=(8, 6), padding=0, **fields):
    padded = np.pad(np.array(rows, np.uint8), ((0, 0), (0, padding)), constant_values=255)
    return Image(
        width=size_px[0],
        height=size_px[1],
        encoding=encoding,
        step=padded.shape[1],
        data=array("B", padded.tobytes()),
        **fields,
    )


def assert_colour(rgb, colour=(R, G, B)):
    assert (rgb.shape, rgb.dtype) == ((6, 8, 3), np.uint8)
    assert np.abs(rgb.astype(int) - colour).max() <= 3


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize("encoding", TILES)
def test_every_encoding_gives_the_colour(encoding, padding):
    assert_colour(rgb_of(message(np.tile(TILES[encoding], (3, 4)), encoding, padding=padding)))


@pytest.mark.parametrize(("encoding", "chroma"), [("nv21", [V, U]), ("nv12", [U, V])])
def test_planar_encodings_give_the_colour(encoding, chroma):
    assert_colour(rgb_of(message([[Y] * 8] * 6 + [chroma * 4] * 3, encoding, padding=2)))


def test_grey_is_read_in_either_byte_order():
    assert_colour(rgb_of(message([[G] * 8] * 6, "mono8")), G)
    assert_colour(rgb_of(message([[LOW, G] * 8] * 6, "mono16")), G)
    assert_colour(rgb_of(message([[G, LOW] * 8] * 6, "mono16", is_bigendian=1)), G)


def test_a_width_of_5_with_a_step_of_16_is_not_sheared():
    rgb = np.arange(60, dtype=np.uint8).reshape(4, 5, 3)
    padded = message(rgb.reshape(4, 15), "rgb8", (5, 4), padding=1)
    assert padded.step == 16
    assert np.array_equal(rgb_of(padded), rgb)


def test_a_picture_survives_being_sent_even_as_a_view():
    rgb = np.random.default_rng(0).integers(256, size=(9, 14, 3), dtype=np.uint8)[::2, ::-1]
    assert np.array_equal(rgb_of(image_message(rgb, header(1.0))), rgb)


@pytest.mark.parametrize(
    ("suffix", "format_", "stored"),
    [
        (".jpg", "jpeg", np.full((6, 8, 3), (B, G, R))),
        (".png", "rgb8; png compressed bgr8", np.full((6, 8, 3), (B, G, R))),
        (".jpg", "rgb8; jpeg compressed rgb8", np.full((6, 8, 3), (R, G, B))),
        (".png", "bayer_grbg8; png compressed ", np.tile(TILES["bayer_grbg8"], (3, 4))),
    ],
)
def test_compressed_images_give_the_colour(suffix, format_, stored):
    data = array("B", cv2.imencode(suffix, stored.astype(np.uint8))[1].tobytes())
    assert_colour(rgb_of(CompressedImage(format=format_, data=data)))


def test_a_mosaic_that_image_transport_made_grey_is_given_no_colours():
    stripes = np.tile(np.uint8([0, 255]), (6, 4))
    data = array("B", cv2.imencode(".png", stripes)[1].tobytes())
    rgb = rgb_of(CompressedImage(format="bayer_rggb8; jpeg compressed mono8", data=data))
    assert (rgb == stripes[..., None]).all()


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (message([[0] * 32] * 6, "32FC1"), "'32FC1'"),
        (message([[0] * 24] * 5, "rgb8"), "do not fit"),
        (Image(encoding="rgb8"), "do not fit"),
        (CompressedImage(format="h264", data=array("B", b"abc")), "'h264'"),
        (CompressedImage(), "empty"),
    ],
)
def test_an_image_that_cannot_be_read_is_explained(image, cause):
    with pytest.raises(CameraError, match=cause):
        rgb_of(image)


@given(st.sampled_from([*TILES, "nv21", "mono16"]), *[st.integers(0, 12)] * 3, st.integers(0, 200))
def test_any_sizes_give_a_picture_or_an_explanation(encoding, width, height, step, length):
    data = array("B", bytes(length))
    try:
        rgb = rgb_of(Image(encoding=encoding, width=width, height=height, step=step, data=data))
    except CameraError:
        return
    assert rgb.shape == (height, width, 3)
