"""The input layers of the pyramids: those of a still image, and those of the motion hierarchy."""

from typing import Any, cast

import cv2
import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.filters import broad_colours, dominant_orientations, intensity
from taskgaze.priority.grids import Map, resize
from taskgaze.priority.pyramids import finest_level

# The features of one dimension compete: an item is whichever of them it has most.
STILL = (
    ("bright", "dark"),
    ("red", "green", "blue", "yellow"),
    ("horizontal", "right-tilted", "vertical", "left-tilted"),
)
MOTION = (
    *("rightward", "leftward", "downward", "upward"),
    *("expanding", "contracting", "clockwise", "anticlockwise"),
)

_ORIENTATION_GAIN = 12.0  # brings a clear edge to about 1
_MT_SD_CELLS = 2.0
_SPIRAL_CELLS = 8.0  # the radius at which a spiral's speed is compared with a translation's


def still_features(rgb: Image) -> dict[str, Map]:
    """Return each feature's map by name, with a clear instance near 1."""
    return features_of_planes(finest_level(rgb))


def features_of_planes(planes: Map) -> dict[str, Map]:
    """Likewise, from red, green and blue planes that are already at the input layer's scale."""
    light, colours = intensity(planes), broad_colours(planes)
    contrast = 2 * (light - np.median(light))
    # Edges of colour count too, since the two may be equally intense.
    edges = _ORIENTATION_GAIN * np.mean([dominant_orientations(each) for each in planes], axis=0)
    maps = np.maximum([contrast, -contrast, *(colours / 2), *edges], 0, dtype=np.float32)
    return dict(zip(sum(STILL, ()), maps, strict=True))


def motion_features(before: Image, now: Image, grid: tuple[int, ...]) -> dict[str, Map]:
    """Return the units of MST by name, in cells a frame.

    V1 is the optic flow. MT takes its gradients, and MST keeps the part of those that is a
    spiral. A moving edge has as much shear as spiral, so subtracting the shear removes it.
    """
    size = (2 * grid[0], 2 * grid[1])
    first, second = (cv2.cvtColor(resize(each, size), cv2.COLOR_RGB2GRAY) for each in (before, now))
    start = np.zeros((*size, 2), np.float32)
    v1 = -cv2.calcOpticalFlowFarneback(second, first, start, 0.5, 3, 9, 3, 5, 1.1, 0) / 2
    velocity = cv2.GaussianBlur(resize(v1, grid), (0, 0), _MT_SD_CELLS).view(np.complex64)[..., 0]
    down, across = np.gradient(velocity)
    spiral, shear = (across - 1j * down) / 2, np.abs(across + 1j * down) / 2
    maps = [
        *(_four_ways(velocity) - 2 * _SPIRAL_CELLS * np.maximum(np.abs(spiral) - shear, 0)),
        *(_SPIRAL_CELLS * (_four_ways(spiral) - shear)),
    ]
    return dict(zip(MOTION, np.maximum(maps, 0, dtype=np.float32), strict=True))


def _four_ways(field: Any) -> Map:
    return cast(Map, np.array([field.real, -field.real, field.imag, -field.imag]))
