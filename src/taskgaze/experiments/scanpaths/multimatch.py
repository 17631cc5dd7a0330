"""MultiMatch (Jarodzka, Holmqvist and Nyström 2010; Dewhurst et al. 2012), without simplifying."""

from math import atan2, hypot, pi

import numpy as np

from taskgaze.arrays import Array
from taskgaze.jit import compiled

DIMENSIONS = ("shape", "direction", "length", "position", "duration")


@compiled
def multimatch(path: Array, other: Array, diagonal_px: float) -> Array:
    """Return the five similarities, from 0 to 1, of paths with rows of x, y and duration.

    Each needs at least one saccade. An unknown duration is NaN, and so is that similarity.
    """
    saccades, others = path[1:, :2] - path[:-1, :2], other[1:, :2] - other[:-1, :2]
    pairs = _aligned(saccades, others)
    gaps = np.empty((5, len(pairs)))
    for n, (i, j) in enumerate(pairs):
        (x, y), (other_x, other_y) = saccades[i], others[j]
        turn_rad = abs(atan2(y, x) - atan2(other_y, other_x))
        gaps[0, n] = hypot(x - other_x, y - other_y) / (2 * diagonal_px)
        gaps[1, n] = min(turn_rad, 2 * pi - turn_rad) / pi
        gaps[2, n] = abs(hypot(x, y) - hypot(other_x, other_y)) / diagonal_px
        gaps[3, n] = hypot(path[i, 0] - other[j, 0], path[i, 1] - other[j, 1]) / diagonal_px
        gaps[4, n] = abs(path[i, 2] - other[j, 2]) / max(path[i, 2], other[j, 2], 1e-9)
    return np.array([np.nan if np.isnan(each).any() else 1 - np.median(each) for each in gaps])


@compiled
def _aligned(saccades: Array, others: Array) -> list[tuple[int, int]]:
    """Pair the saccades in order, so that their vectors differ least in all."""
    costs = np.full((len(saccades) + 1, len(others) + 1), np.inf)
    costs[0, 0] = 0.0
    for i, (x, y) in enumerate(saccades):
        for j, (other_x, other_y) in enumerate(others):
            before = min(costs[i, j], costs[i, j + 1], costs[i + 1, j])
            costs[i + 1, j + 1] = before + hypot(x - other_x, y - other_y)
    i, j, pairs = len(saccades), len(others), []
    while i and j:
        pairs.append((i - 1, j - 1))
        least = min(costs[i - 1, j - 1], costs[i - 1, j], costs[i, j - 1])
        if costs[i - 1, j - 1] == least:
            i, j = i - 1, j - 1
        else:
            i, j = (i - 1, j) if costs[i - 1, j] == least else (i, j - 1)
    return pairs
