"""Resizing, blurring and normalising maps. A map of any size covers the whole of its image."""

from functools import lru_cache
from math import log, pi, sqrt
from typing import Any, TypeVar, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array

Map = NDArray[np.float32]  # rows × columns, or a stack of such maps along the first axes
Shape = tuple[int, int]  # rows, columns
Picture = TypeVar("Picture", bound=NDArray[Any])

MAX_ASPECT = 8.0  # a longer image is squeezed, so that its short side keeps some cells


def grid_of(shape: tuple[int, ...], cells: float) -> Shape:
    """Return about that many cells, laid out in the proportions of `shape`."""
    aspect = min(max(shape[1] / shape[0], 1 / MAX_ASPECT), MAX_ASPECT)
    return max(round(sqrt(cells / aspect)), 1), max(round(sqrt(cells * aspect)), 1)


def resize(picture: Picture, shape: tuple[int, ...]) -> Picture:
    """Resize an image or a map, by averaging where it shrinks and linearly where it grows."""
    rows, columns = shape[:2]
    while picture.shape[0] >= 2 * rows and picture.shape[1] >= 2 * columns:
        if picture.shape[0] % 2 or picture.shape[1] % 2:
            break
        # OpenCV halves an image ten times as fast as it averages by any other factor.
        half = (picture.shape[1] // 2, picture.shape[0] // 2)
        picture = cast(Picture, cv2.resize(picture, half, interpolation=cv2.INTER_AREA))
    if picture.shape[:2] == (rows, columns):
        return picture
    if picture.shape[:2] == (1, 1):  # OpenCV 4.5.4 misreads a lone colour pixel
        return cast(Picture, picture.repeat(rows, axis=0).repeat(columns, axis=1))
    aliases = picture.shape[0] >= 2 * rows or picture.shape[1] >= 2 * columns
    method = cv2.INTER_AREA if aliases else cv2.INTER_LINEAR
    return cast(Picture, cv2.resize(picture, (columns, rows), interpolation=method))


@lru_cache(maxsize=256)
def gaussian_matrix(cells: int, sd_cells: float) -> Map:
    """Return the matrix that blurs a line, weighting only what lies inside it."""
    places = np.arange(cells)
    distances = (places[:, None] - places) / sd_cells
    weights = np.where(np.abs(distances) < 6, np.exp(-0.5 * distances**2), 0.0)
    return cast(Map, (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32))


def blur(maps: Map, sd_cells: float) -> Map:
    """Blur a small map, or a stack of them. The cost does not grow with the width of the blur."""
    rows, columns = maps.shape[-2:]
    return gaussian_matrix(rows, sd_cells) @ maps @ gaussian_matrix(columns, sd_cells).T


def low_pass(maps: Map, cycles_per_image: float) -> Map:
    """Blur so that this frequency, counted along the longer side, keeps half its amplitude."""
    return blur(maps, max(maps.shape[-2:]) * sqrt(2 * log(2)) / (2 * pi * cycles_per_image))


def cell_centres(cells: int) -> Map:
    """Return where each cell's centre lies, from 0 at one edge of the image to 1 at the other."""
    return ((np.arange(cells) + 0.5) / cells).astype(np.float32)


def to_pixels(cells: Array, grid: tuple[int, ...], shape: tuple[int, ...]) -> Array:
    """Turn (…, 2) columns and rows of a map into x and y in an image of `shape`."""
    return np.multiply(cells + 0.5, (shape[1] / grid[1], shape[0] / grid[0])) - 0.5


def as_density(evidence: Map, shape: tuple[int, ...]) -> Map:
    """Return a map of that shape which sums to 1; with no evidence anywhere it is flat."""
    density = resize(evidence, shape)
    total = cv2.sumElems(density)[0]
    if total < 1e-30:
        return np.full(shape[:2], 1 / (shape[0] * shape[1]), np.float32)
    return np.multiply(density, np.float32(1 / total), out=None if density is evidence else density)
