"""The ground that has not been looked at, where unknown objects may lie.

Each cell of a grid ahead of the base holds the share of it that is unseen. Objects are Poisson,
so that share times their density is the number to expect there.
"""

from math import cos, sin, sqrt

import numpy as np

from taskgaze.arrays import Array
from taskgaze.beliefs.grid import blend, cell_of
from taskgaze.beliefs.ground.stride import Stride
from taskgaze.geometry.footprint import covers
from taskgaze.jit import compiled

CELL_M = 0.25
AHEAD_M = np.arange(22) * CELL_M  # the rows; the last lies beyond sight, and so stays unseen
LEFT_M = np.arange(-9, 10) * CELL_M  # the columns
CELLS_M = np.stack(np.meshgrid(AHEAD_M, LEFT_M, indexing="ij"), axis=-1).reshape(-1, 2)


def all_unseen() -> Array:
    """Return the grid before any look."""
    return np.ones((len(AHEAD_M), len(LEFT_M)))


@compiled
def predict(unseen: Array, stride: Stride) -> Array:
    """Carry the grid through a stride, blurred by a standard error of the turn each way."""
    after = np.zeros(unseen.size)
    error_rad = sqrt(stride.heading_variance_rad2)
    for turn_rad in (stride.turn_rad - error_rad, stride.turn_rad + error_rad):
        c, s = cos(turn_rad) / CELL_M, sin(turn_rad) / CELL_M
        for k in range(len(CELLS_M)):
            x, y = CELLS_M[k, 0] + stride.forward_m, CELLS_M[k, 1] + stride.left_m
            i, down = cell_of(c * x - s * y, len(AHEAD_M))
            j, across = cell_of(s * x + c * y - LEFT_M[0] / CELL_M, len(LEFT_M))
            corners = unseen[i, j], unseen[i, j + 1], unseen[i + 1, j], unseen[i + 1, j + 1]
            after[k] += blend(corners, down, across) / 2
    return after.reshape(unseen.shape)


@compiled
def clear(unseen: Array, patch: Array, sight_m: float, p_detect: float) -> Array:
    """Return the grid after a look at a footprint."""
    after = unseen.copy()
    for row in range(len(AHEAD_M)):
        for column in range(len(LEFT_M)):
            after[row, column] *= 1 - p_detect * covers(
                patch, sight_m, AHEAD_M[row], LEFT_M[column]
            )
    return after
