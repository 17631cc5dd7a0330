"""What the routines that measure the ground ahead have in common."""

from collections.abc import Sequence
from math import hypot

import cv2
import numpy as np

from taskgaze.arrays import Image
from taskgaze.records import Measurement
from taskgaze.robot import Context
from taskgaze.settings import Settings

SIGHT_M = 5.0  # nothing further away is measured

Hsv = tuple[int, int, int]  # on OpenCV's scales: hue to 179, the others to 255


class GroundRoutine:
    """A routine with no settings, which finds its range from the eye's height above the ground."""

    def __init__(self, settings: Settings, context: Context) -> None:
        pass


def coloured(rgb: Image, low: Hsv, high: Hsv) -> Image:
    """Return 255 where a pixel's hue, saturation and value are within the bounds, and else 0."""
    hsv = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)
    return np.asarray(cv2.inRange(hsv, np.array(low), np.array(high)), dtype=np.uint8)


def in_sight(points: Sequence[tuple[float, float, float]]) -> list[Measurement]:
    """Turn rows of x, y and standard error into measurements, without the distant or undefined."""
    return [
        Measurement((x_m, y_m), ((sd_m**2, 0.0), (0.0, sd_m**2)))
        for x_m, y_m, sd_m in points
        if hypot(x_m, y_m) <= SIGHT_M
    ]
