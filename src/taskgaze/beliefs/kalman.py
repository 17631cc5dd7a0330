"""The steps of a Kalman filter, compiled so that other compiled loops can call them.

x is the mean and P its covariance. Products are written out as loops: on matrices this small,
a call into BLAS costs more than the arithmetic.
"""

from math import erf, exp, pi, sqrt

import numpy as np

from taskgaze.arrays import Array
from taskgaze.jit import compiled

_TAIL_SD, _FAR_SD = 4.0, 30.0


@compiled
def product(left: Array, right: Array) -> Array:
    """Return the matrix product."""
    result = np.zeros((left.shape[0], right.shape[1]))
    for row in range(left.shape[0]):
        for inner in range(left.shape[1]):
            for column in range(right.shape[1]):
                result[row, column] += left[row, inner] * right[inner, column]
    return result


@compiled
def propagate(covariance: Array, jacobian: Array, noise: Array) -> Array:
    """Return F P Fᵀ + Q, exactly symmetric: the prediction step's covariance."""
    result = product(product(jacobian, covariance), jacobian.T)
    for row in range(len(result)):
        for column in range(row + 1):
            result[row, column] += noise[row, column]
            result[column, row] = result[row, column]
    return result


@compiled
def update(
    mean: Array, covariance: Array, innovation: Array, jacobian: Array, noise: Array
) -> tuple[Array, Array]:
    """Return the mean and covariance after a measurement that differs by y from its forecast.

    With H the measurement's Jacobian and R its noise: K = P Hᵀ (H P Hᵀ + R)⁻¹ and x' = x + K y.
    The Joseph form, P' = (I − K H) P (I − K H)ᵀ + K R Kᵀ, stays positive definite under rounding.
    """
    precision = np.linalg.inv(propagate(covariance, jacobian, noise))
    gain = product(product(covariance, jacobian.T), precision)
    kept = np.eye(len(mean)) - product(gain, jacobian)
    added = product(product(gain, noise), gain.T)
    return mean + (gain * innovation).sum(axis=1), propagate(covariance, kept, added)


@compiled
def truncate(
    mean: Array, covariance: Array, jacobian: Array, low: float, high: float
) -> tuple[Array, Array]:
    """Return the moments after learning only that h · (x − mean) lies between two bounds."""
    coupling = (covariance * jacobian).sum(axis=1)
    variance = (coupling * jacobian).sum()
    # A bound that the belief all but rules out is met part of the way, so that no mass underflows.
    a = min(max(low / sqrt(variance), -_FAR_SD), _TAIL_SD)
    b = max(min(high / sqrt(variance), _FAR_SD), -_TAIL_SD)
    mass = (erf(b / sqrt(2)) - erf(a / sqrt(2))) / 2
    at_a, at_b = exp(-a * a / 2) / sqrt(2 * pi), exp(-b * b / 2) / sqrt(2 * pi)
    shift = (at_a - at_b) / mass
    shrink = shift * shift - (a * at_a - b * at_b) / mass
    return (
        mean + coupling * shift / sqrt(variance),
        covariance - np.outer(coupling, coupling) * shrink / variance,
    )
