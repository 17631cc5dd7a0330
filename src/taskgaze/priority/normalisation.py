"""The operator N, which promotes maps with one strong peak over maps with many alike."""

from functools import lru_cache
from typing import cast

import cv2
import numpy as np

from taskgaze.priority.grids import Map, Shape

_NEIGHBOURS = np.ones((3, 3), np.uint8)
_ROUNDING = 1e-5
_LEAST_PEAK = 0.1  # of the highest; lower ripples are not counted as peaks


def normalise(maps: Map, faintest: float) -> Map:
    """Scale each map to a height M = 1, then by (M − m)², with m the mean of its other peaks.

    This is Itti, Koch and Niebur's (1998). A map lower than `faintest` is not scaled up in full,
    or sensor noise would count as much as anything real.
    """
    rows, columns = maps.shape[-2:]
    flat = maps.reshape(-1, rows * columns)
    height = flat.max(axis=1)
    # One dilation serves every map, with an empty row between each and the next.
    spaced = np.zeros((len(flat), rows + 1, columns), np.float32)
    spaced[:, :rows] = flat.reshape(-1, rows, columns)
    highest_near = cv2.dilate(spaced.reshape(-1, columns), _NEIGHBOURS).reshape(len(flat), -1)
    bar = np.maximum(highest_near[:, : rows * columns], _LEAST_PEAK * height[:, None])
    is_peak = (flat >= bar).astype(np.float32)
    others = (np.einsum("ij,ij->i", flat, is_peak) - height) / np.maximum(
        is_peak.sum(axis=1) - 1, 1
    )
    gain = (
        (height > _ROUNDING)
        * (1 - others / np.maximum(height, 1e-12)) ** 2
        / np.maximum(height, faintest)
    )
    return cast(Map, (flat * gain[:, None]).reshape(maps.shape))


@lru_cache(maxsize=16)
def border_fade(grid: Shape) -> Map:
    """Return weights that play down the two outermost cells, whose surround is partly unknown."""
    down, across = (np.minimum(np.arange(n) + 1, n - np.arange(n)).clip(1, 3) / 3 for n in grid)
    return cast(Map, np.outer(down, across).astype(np.float32))
