"""Fixed points and weights that stand for a two-dimensional Gaussian in expectations."""

from math import sqrt

import numpy as np

from taskgaze.arrays import Array
from taskgaze.jit import compiled


def _spiral(pairs: int, widening: float) -> tuple[Array, Array]:
    """Lay opposite pairs of points on a sunflower spiral, with unit covariance.

    The spiral is wider than the Gaussian, with weights to match, since most of an expected
    loss comes from the tails.
    """
    rank = np.arange(pairs) + 0.5
    radius = widening * np.sqrt(-2 * np.log(1 - rank / pairs))
    bearing = rank * np.pi * (3 - sqrt(5)) / 2
    half = radius[:, None] * np.column_stack([np.cos(bearing), np.sin(bearing)])
    points = np.vstack([half, -half])
    weights = np.tile(np.exp(radius**2 / 2 * (1 / widening**2 - 1)), 2)
    weights /= weights.sum()
    root = np.linalg.cholesky(points.T * weights @ points)
    return np.ascontiguousarray(np.linalg.solve(root, points.T).T), weights


_POINTS, WEIGHTS = _spiral(pairs=20, widening=1.4)


@compiled
def spread_points(mean: Array, covariance: Array) -> Array:
    """Return the (k, 2) points for the first two dimensions of a Gaussian; see `WEIGHTS`."""
    first_sd = sqrt(covariance[0, 0]) + 1e-12
    shear = covariance[1, 0] / first_sd
    second_sd = sqrt(max(covariance[1, 1] - shear * shear, 0.0))
    points = np.empty_like(_POINTS)
    for k in range(len(points)):
        points[k, 0] = mean[0] + first_sd * _POINTS[k, 0]
        points[k, 1] = mean[1] + shear * _POINTS[k, 0] + second_sd * _POINTS[k, 1]
    return points
