"""Finding printed ArUco and AprilTag markers."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np
from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.errors import InputError, suggest
from taskgaze.geometry.view import View
from taskgaze.records import Detection
from taskgaze.robot import Context
from taskgaze.routines.detectors.boxes import label_for
from taskgaze.routines.protocols import Findings
from taskgaze.settings import Settings


class ArucoSettings(Settings):
    """The `aruco` detector."""

    dictionary: str = Field("4x4_50", description="The markers' family, such as apriltag_36h11.")
    markers: dict[str, int] = Field(
        {}, description="The marker number of a label. Other markers get the remaining label."
    )


class ArucoDetector:
    """Reports each marker at its true centre, with its number as the id."""

    Settings = ArucoSettings

    def __init__(self, settings: ArucoSettings, context: Context) -> None:
        self._labels = {number: label for label, number in settings.markers.items()}
        remaining = [label for label in context.labels if label not in settings.markers]
        self._other_label = label_for("marker", remaining)
        self._detect = _marker_finder(settings.dictionary)

    def measure(self, rgb: Image, view: View) -> Findings:
        outlines, numbers, _ = self._detect(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY))
        detections = []
        for outline, number in zip(outlines, np.ravel(numbers).tolist(), strict=False):
            corners = np.hstack([outline.reshape(4, 2), np.ones((4, 1))])
            # Under perspective the centre is where the diagonals cross, not the corners' mean.
            u, v, scale = np.cross(*np.cross(corners[:2], corners[2:])).tolist()
            width_px, height_px, _ = np.ptp(corners, axis=0).tolist()
            detections.append(
                Detection(
                    label=self._labels.get(number, self._other_label),
                    id=str(number),
                    u_px=u / scale,
                    v_px=v / scale,
                    width_px=width_px,
                    height_px=height_px,
                )
            )
        return Findings(detections)


def _marker_finder(family: str) -> Callable[..., Any]:
    aruco: Any = getattr(cv2, "aruco", None)
    if aruco is None:
        raise InputError(
            f"This build of OpenCV {cv2.__version__} has no ArUco. "
            "Run: pip install 'opencv-python-headless>=4.7'"
        )
    families = {name[5:].lower(): name for name in dir(aruco) if name.startswith("DICT_")}
    if (key := family.lower().removeprefix("dict_")) not in families:
        raise InputError(f"camera.detector.dictionary: unknown family. {suggest(key, families)}")
    dictionary = aruco.getPredefinedDictionary(getattr(aruco, families[key]))
    if hasattr(aruco, "ArucoDetector"):
        return partial(aruco.ArucoDetector(dictionary).detectMarkers)
    return partial(aruco.detectMarkers, dictionary=dictionary)  # Ubuntu's OpenCV 4.5 and 4.6
