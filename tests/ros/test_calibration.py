from math import atan, radians

import cv2
import numpy as np
import pytest
from sensor_msgs.msg import CameraInfo, RegionOfInterest

from taskgaze.cameras import CameraError
from taskgaze.geometry.lens import Lens
from taskgaze.ros.calibration import Calibration, camera_info
from taskgaze.ros.messages import header

LENS = Lens(320, 240, radians(60))
X, Y = 0.45, -0.3  # a point towards the top right corner, in the optical frame at z = 1
IDEAL_PX = LENS.pixels(np.array([1, -X, -Y]))
K = [1100.0, 0.0, 660.0, 0.0, 1090.0, 470.0, 0.0, 0.0, 1.0]
P = [1000.0, 0.0, 640.0, 0.0, 0.0, 1000.0, 480.0, 0.0, 0.0, 0.0, 1.0, 0.0]


def info(model="plumb_bob", d=(-0.35, 0.12, 0.002, -0.001, 0.0), **fields):
    return CameraInfo(width=1280, height=960, distortion_model=model, d=d, k=K, p=P, **fields)


def plumb_bob_px(k1=-0.35, k2=0.12, p1=0.002, p2=-0.001):
    r2 = X * X + Y * Y
    radial = 1 + k1 * r2 + k2 * r2 * r2
    x = X * radial + 2 * p1 * X * Y + p2 * (r2 + 2 * X * X)
    y = Y * radial + p1 * (r2 + 2 * Y * Y) + 2 * p2 * X * Y
    return np.array([1100 * x + 660, 1090 * y + 470])


def equidistant_px(k1):
    angle = atan(radius := np.hypot(X, Y))
    return np.array([1100 * X, 1090 * Y]) * angle * (1 + k1 * angle**2) / radius + (660, 470)


CROP = RegionOfInterest(x_offset=200, y_offset=40, width=1000, height=800)
CASES = {
    "plumb_bob": (Calibration(info(), LENS), (1280, 960), plumb_bob_px()),
    "resized": (Calibration(info(), LENS), (640, 480), (plumb_bob_px() + 0.5) / 2 - 0.5),
    "cropped and binned": (
        Calibration(info(roi=CROP, binning_x=2, binning_y=2), LENS),
        (500, 400),
        (plumb_bob_px() - (200, 40) + 0.5) / 2 - 0.5,
    ),
    "fisheye": (
        Calibration(info("equidistant", (0.05, 0.0, 0.0, 0.0)), LENS),
        (1280, 960),
        equidistant_px(0.05),
    ),
    "rectified": (Calibration(info(), LENS, rectified=True), (1280, 960), np.array([1090, 180.0])),
}


@pytest.mark.parametrize("case", CASES)
def test_a_point_and_its_picture_land_where_the_ideal_lens_has_them(case):
    calibration, size_px, seen_px = CASES[case]
    assert calibration.straighten_points(seen_px[None], size_px)[0] == pytest.approx(
        IDEAL_PX, abs=0.01
    )
    rgb = np.zeros((*size_px[::-1], 3), np.uint8)
    cv2.circle(rgb, np.rint(seen_px * 16).astype(int).tolist(), 240, (255, 0, 0), -1, shift=4)
    spot = cv2.moments(calibration.straighten(rgb)[..., 0])
    assert np.array([spot["m10"], spot["m01"]]) / spot["m00"] == pytest.approx(IDEAL_PX, abs=0.3)


def test_the_delivered_size_allows_for_cropping_and_binning():
    assert CASES["cropped and binned"][0].size_px == (500, 400)


def test_images_of_another_shape_than_the_calibrations_are_refused():
    calibration = Calibration(camera_info(LENS, header(0)), LENS)
    with pytest.raises(CameraError, match="320 × 180, but its camera_info is for 320 × 240"):
        calibration.straighten(np.zeros((180, 320, 3), np.uint8))


def test_an_ideal_lens_costs_nothing():
    rgb = np.zeros((240, 320, 3), np.uint8)
    assert Calibration(camera_info(LENS, header(0)), LENS).straighten(rgb) is rgb


@pytest.mark.parametrize(
    "bad",
    [info("omni"), info(d=(float("nan"),) * 5), CameraInfo(k=K)],
    ids=["model", "NaN", "size"],
)
def test_a_calibration_that_cannot_be_used_is_refused(bad):
    with pytest.raises(CameraError, match="camera_info"):
        Calibration(bad, LENS)
