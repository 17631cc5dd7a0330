"""Where an image looks like a template, pixel for pixel."""

from math import sqrt
from typing import cast

import cv2
import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map, resize

_WORKING_PIXELS = 512 * 384
_WORKING_TEMPLATE_PX = 36


def correlation(rgb: Image, template: Image) -> Map:
    """Return the normalised correlation, −1 to 1, with the template centred on each place."""
    scale = min(
        sqrt(_WORKING_PIXELS / (rgb.shape[0] * rgb.shape[1])),
        _WORKING_TEMPLATE_PX / min(template.shape[:2]),
        1.0,
    )
    scene, patch = (
        resize(each, tuple(max(round(side * scale), 1) for side in each.shape[:2]))
        for each in (rgb, template)
    )
    rows, columns = patch.shape[:2]
    margins = (rows // 2, (rows - 1) // 2, columns // 2, (columns - 1) // 2)
    padded = cv2.copyMakeBorder(scene, *margins, cv2.BORDER_REPLICATE)
    if patch.std(axis=(0, 1)).max() < 2:  # a plain swatch has no pattern to correlate
        error = cv2.matchTemplate(padded, patch, cv2.TM_SQDIFF) / patch.size
        return np.exp(-np.maximum(error, 0) / 40**2, dtype=np.float32)
    match = cv2.matchTemplate(padded, patch, cv2.TM_CCOEFF_NORMED)
    return cast(Map, np.clip(match, -1, 1))
