"""Boolean map saliency (Zhang and Sclaroff 2013)."""

from math import sqrt
from typing import cast

import cv2
import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map, blur, grid_of, resize
from taskgaze.priority.protocols import Target
from taskgaze.settings import Settings
from taskgaze.threads import one_blas_thread

THRESHOLD_STEP = 8

# The paper's sizes, for an image 600 px wide, scaled to a third of that.
_CELLS = 200 * 150
_SPECK, _SPREAD, _FINAL_SPREAD = (np.ones((side, side), np.uint8) for side in (3, 3, 7))
_BLUR_CELLS = 6.0


class BooleanMaps:
    """Thresholds each CIE Lab channel at many levels, and attends to whatever is surrounded."""

    def __init__(self, settings: Settings, target: Target) -> None:
        pass

    @one_blas_thread()
    def evidence(self, rgb: Image) -> Map:
        lab = cv2.cvtColor(resize(rgb, grid_of(rgb.shape, _CELLS)), cv2.COLOR_RGB2Lab)
        attention = np.zeros(lab.shape[:2], np.float32)
        for channel in cv2.split(lab):
            lowest = int(channel.min()) + THRESHOLD_STEP // 2
            for threshold in range(lowest, int(channel.max()), THRESHOLD_STEP):
                above = (channel > threshold).view(np.uint8)
                for boolean in (above, 1 - above):
                    figures = cv2.dilate(surrounded(boolean), _SPREAD)
                    if area := cv2.countNonZero(figures):  # unit L2 norm favours small figures
                        attention += figures * np.float32(1 / sqrt(area))
        return blur(cast(Map, cv2.dilate(attention, _FINAL_SPREAD)), _BLUR_CELLS)


def surrounded(boolean: Image) -> Image:
    """Return the regions of ones that are larger than specks and do not touch the border."""
    opened = cv2.morphologyEx(boolean, cv2.MORPH_OPEN, _SPECK)
    framed = cv2.copyMakeBorder(opened, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(1,))
    cv2.floodFill(framed, None, (0, 0), (0,), flags=8)
    return cast(Image, framed[1:-1, 1:-1])
