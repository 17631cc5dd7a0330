"""Gaussian pyramids, and the centre-surround differences between their levels.

Levels are numbered as in Itti, Koch and Niebur (1998), with every image taken at the scale of
640 × 480: level 2 has 160 × 120 cells, and level 4, where maps are combined, has 40 × 30. Changing
level is a product with a small matrix on each side, so one call serves a whole stack of maps.
"""

from functools import lru_cache
from typing import cast

import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map, Shape, cell_centres, grid_of, resize

Pyramid = dict[int, Map]

FINEST, COMBINED, COARSEST = 2, 4, 8
SCALE_PAIRS = tuple((centre, centre + delta) for centre in (2, 3, 4) for delta in (3, 4))


def finest_level(rgb: Image) -> Map:
    """Return (3, rows, columns) red, green and blue from 0 to 1, at level 2."""
    rows, columns = grid_of(rgb.shape, 40 * 30)
    planes = resize(rgb, (4 * rows, 4 * columns)).transpose(2, 0, 1)
    return np.ascontiguousarray(planes, np.float32) * np.float32(1 / 255)


def pyramid(finest: Map) -> Pyramid:
    """Build levels 2 to 8 of a map or a stack of maps."""
    levels = {FINEST: finest}
    for level in range(FINEST, COARSEST):
        rows, columns = levels[level].shape[-2:]
        levels[level + 1] = rescale(levels[level], ((rows + 1) // 2, (columns + 1) // 2))
    return levels


def centre_surround(levels: Pyramid, signed: int = 0) -> Map:
    """Return |centre − surround| at level 4 as (channels + signed, 6, rows, columns).

    The first `signed` channels are split by polarity: they keep only where the centre exceeds
    the surround, and where it falls short follows the last channel.
    """
    channels, rows, columns = levels[COMBINED].shape
    contrasts = np.empty((channels + signed, len(SCALE_PAIRS), rows, columns), np.float32)
    for index, (centre, surround) in enumerate(SCALE_PAIRS):
        excess = rescale(levels[surround], levels[centre].shape[-2:])
        np.subtract(levels[centre], excess, out=excess)
        if signed:
            contrasts[channels:, index] = _pooled(excess[:signed], rows, columns)
        contrasts[:channels, index] = _pooled(np.abs(excess, out=excess), rows, columns)
    size, balance = contrasts[:signed] / 2, contrasts[channels:] / 2
    contrasts[:signed], contrasts[channels:] = np.abs(size + balance), np.abs(size - balance)
    return contrasts


def rescale(maps: Map, shape: Shape | tuple[int, ...]) -> Map:
    """Smooth and shrink, or enlarge linearly, a small map or a stack of them."""
    rows, columns = maps.shape[-2:]
    if (rows, columns) == shape:
        return maps.copy()
    tall = _resampling(rows, shape[0]) @ maps
    wide = tall.reshape(-1, columns) @ _resampling(columns, shape[1]).T
    return wide.reshape(*maps.shape[:-2], *shape)


def _pooled(maps: Map, rows: int, columns: int) -> Map:
    """Average whole blocks of cells, treating the stack as one tall image."""
    tall = resize(maps.reshape(-1, maps.shape[-1]), (len(maps) * rows, columns))
    return tall.reshape(-1, rows, columns)


@lru_cache(maxsize=512)
def _resampling(cells: int, new_cells: int) -> Map:
    distances = np.abs(cell_centres(new_cells)[:, None] - cell_centres(cells))
    if new_cells < cells:  # a Gaussian half a new cell wide, as Burt and Adelson's kernel is
        weights = np.exp(-2 * np.minimum(distances * new_cells, 3) ** 2) * (
            distances * new_cells < 2
        )
    else:
        weights = np.maximum(1 - distances * cells, 0)
    return cast(Map, (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32))
