"""The image as an eye has it: sharp where it points, and coarser with distance from there.

Resolution falls as a / (a + eccentricity), after Geisler and Perry (1998), and each pixel is a
blend of the two nearest levels of a Gaussian pyramid.
"""

from collections.abc import Callable
from functools import lru_cache, reduce

import cv2
import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.jit import compiled
from taskgaze.search.loop import unblurred
from taskgaze.search.protocols import Scene, Trail

HALF_RESOLUTION_DEG = 2.5  # a
FOVEA_DEG = 4.0  # the radius of the sharp disc of the two-resolution form
_LEVELS, _PERIPHERAL_LEVEL = 6, 2


def retina_transform(trail: Trail) -> Image:
    """Blur each place by its distance from the present fixation."""
    return _foveated(trail.scene, trail.points_px[-1:])


def cumulative(trail: Trail) -> Image:
    """Keep each place as sharp as any fixation so far has had it (Zelinsky et al. 2019)."""
    return _foveated(trail.scene, trail.points_px)


def two_resolution(trail: Trail) -> Image:
    """Paste a sharp disc at each fixation so far onto one blurred copy (Yang et al. 2020)."""
    levels = _levels(trail.scene)
    sharp = np.zeros(levels.shape[1:3], np.uint8)
    for x_px, y_px in trail.points_px.round().astype(int).tolist():
        cv2.circle(sharp, (x_px, y_px), round(FOVEA_DEG * trail.scene.degree_px), 1, cv2.FILLED)
    return np.asarray(cv2.copyTo(levels[0], sharp, levels[_PERIPHERAL_LEVEL].copy()), np.uint8)


RETINAS: dict[str, Callable[[Trail], Image]] = {
    "none": unblurred,
    "transform": retina_transform,
    "cumulative": cumulative,
    "two-resolution": two_resolution,
}


@lru_cache(maxsize=1)  # each fixation on a scene needs the same ones
def _levels(scene: Scene) -> Image:
    """Return the pyramid's levels, each enlarged to the image's size."""
    pyramid = [scene.rgb]
    for _ in range(_LEVELS - 1):
        pyramid.append(np.asarray(cv2.pyrDown(pyramid[-1]), np.uint8))
    sizes = [level.shape[1::-1] for level in pyramid]
    return np.array(
        [
            reduce(lambda rgb, size: np.asarray(cv2.pyrUp(rgb, None, size)), sizes[:n][::-1], level)
            for n, level in enumerate(pyramid)
        ]
    )


def _foveated(scene: Scene, points_px: Array) -> Image:
    return _blend(_levels(scene), points_px, HALF_RESOLUTION_DEG * scene.degree_px)


@compiled
def _blend(levels: Image, points_px: Array, alpha_px: float) -> Image:
    count, rows, columns, _ = levels.shape
    depths = np.minimum(np.log2(1 + np.arange(rows + columns + 2) / alpha_px), count - 1.001)
    seen, squares = np.empty((rows, columns, 3), np.uint8), np.empty(columns)
    for y in range(rows):
        squares[:] = (rows + columns) ** 2
        for at_x, at_y in points_px:
            for x in range(columns):
                squares[x] = min(squares[x], (x - at_x) ** 2 + (y - at_y) ** 2)
        for x in range(columns):
            depth = depths[int(np.sqrt(squares[x]) + 0.5)]
            level = int(depth)
            share = int(256 * (depth - level))
            for colour in range(3):
                fine, coarse = levels[level, y, x, colour], levels[level + 1, y, x, colour]
                seen[y, x, colour] = (fine * (256 - share) + coarse * share + 128) >> 8
    return seen
