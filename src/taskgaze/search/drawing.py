"""A picture of one search."""

from collections.abc import Sequence

import cv2
import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.grids import resize
from taskgaze.priority.overlay import draw_scanpath, overlay
from taskgaze.priority.selection import Fixation
from taskgaze.search.protocols import Look

_REGION_INK = (70, 235, 255)


def draw_search(rgb: Image, looks: Sequence[Look]) -> Image:
    """Return the image under the first map, with the path and each attended region's outline."""
    picture = overlay(rgb, looks[0].priority)
    for region in (each.region for each in looks if each.region is not None):
        inside = (resize(region.astype(np.float32), rgb.shape) > 0.5).astype(np.uint8)
        outlines, _ = cv2.findContours(inside, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        cv2.drawContours(picture, outlines, -1, _REGION_INK, max(rgb.shape) // 500 + 1)
    return draw_scanpath(picture, [Fixation(e.x_px, e.y_px, e.duration_s) for e in looks])
