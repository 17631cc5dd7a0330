import cv2
import numpy as np
import pytest

from taskgaze import InputError
from tests.routines.detectors.detecting import detect

SLANT = np.array([[1.3, 0.1, 40], [0.2, 1.4, 30], [0.0015, 0.0005, 1]])


def slanted_markers(*numbers):
    sheet = np.full((240, 420), 255, np.uint8)
    family = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    for index, number in enumerate(numbers):
        left = 20 + 200 * index
        sheet[20:200, left : left + 180] = cv2.aruco.generateImageMarker(family, number, 180)
    return np.dstack([cv2.warpPerspective(sheet, SLANT, (640, 480), borderValue=255)] * 3)


def test_markers_get_their_labels_their_numbers_and_their_true_centres():
    detector = {"type": "aruco", "markers": {"dock": 7}}
    box, dock = sorted(
        detect(slanted_markers(7, 31), detector, "dock", "box"), key=lambda d: d.label
    )
    u, v, scale = SLANT @ (109.5, 109.5, 1)
    assert (dock.u_px, dock.v_px) == pytest.approx((u / scale, v / scale), abs=1)
    assert (dock.label, dock.id, box.label, box.id) == ("dock", "7", "box", "31")
    assert detect(slanted_markers(), "aruco", "box") == []


def test_an_unknown_family_and_an_ambiguous_label_are_named():
    with pytest.raises(InputError, match="Did you mean 'apriltag_36h11'"):
        detect(slanted_markers(), {"type": "aruco", "dictionary": "april_36h11"}, "box")
    with pytest.raises(InputError, match="tracks several"):
        detect(slanted_markers(), "aruco", "box", "dock")
