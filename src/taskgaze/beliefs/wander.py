"""Motion along one axis, with a velocity that wanders and forgets itself (Ornstein–Uhlenbeck).

A model is (root-mean-square speed, the velocity's memory in seconds, a detection's noise).
A state is (position, velocity, and their covariance as xx, xv, vv), as of the last detection.
"""

from itertools import product
from math import erf, expm1, log, pi, radians, sqrt

import numpy as np

from taskgaze.arrays import Array
from taskgaze.jit import compiled

SPEED, MEMORY, NOISE = range(3)
_OUTLIER = 25.0  # squared standard errors, past which a detection is no more surprising
_SQUARE_FOR_DISC = sqrt(pi) / 2  # the half-side of a square with the area of a unit disc

# Each option comes with its log prior. Speeds are multiples of the stated one, and noise is a
# share of the image's width. Things mostly move sideways.
_SPEEDS = (((1.0, 0), (0.7, -2), (2.0, -6)), ((0.25, 0), (0.06, -2), (0.75, -2)))
_MEMORIES_S = ((2.5, 0), (1.0, -2), (7.0, -2))
_NOISES = ((0.005, 0), (0.0015, -1), (0.015, -1), (0.04, -3))


def candidate_models(speed_rad_s: float, hfov_rad: float) -> tuple[Array, Array]:
    """Return (2, m, 3) models of pan and of tilt, and their (2, m) log priors."""
    options = np.array([list(product(speeds, _MEMORIES_S, _NOISES)) for speeds in _SPEEDS])
    scale = (speed_rad_s, 1.0, min(hfov_rad, radians(90)))
    return options[..., 0] * scale, options[..., 1].sum(axis=-1)


@compiled
def spread(model: Array, dt_s: float) -> tuple[float, float, float, float, float]:
    """Return how far a unit velocity carries, how much of it lasts, and the noise xx, xv, vv."""
    memory_s, variance = model[MEMORY], model[SPEED] ** 2
    steps = dt_s / memory_s
    lost = -expm1(-steps)
    xx = 2 * steps**3 / 3 if steps < 1e-3 else 2 * (steps - lost) - lost**2
    return (
        memory_s * lost,
        1 - lost,
        variance * memory_s**2 * xx,
        variance * memory_s * lost**2,
        variance * lost * (2 - lost),
    )


@compiled
def predict(state: Array, model: Array, dt_s: float) -> tuple[float, float, float, float, float]:
    """Return the state `dt_s` later."""
    carry_s, lasts, xx, xv, vv = spread(model, dt_s)
    return (
        state[0] + carry_s * state[1],
        lasts * state[1],
        state[2] + carry_s * (2 * state[3] + carry_s * state[4]) + xx,
        lasts * (state[3] + carry_s * state[4]) + xv,
        lasts**2 * state[4] + vv,
    )


@compiled
def begin(state: Array, model: Array, found_rad: float, doubt_rad2: float) -> None:
    """Set the state from a first detection, whose variance exceeds the model's by the doubt."""
    state[0], state[1] = found_rad, 0.0
    state[2], state[3], state[4] = model[NOISE] ** 2 + doubt_rad2, 0.0, model[SPEED] ** 2


@compiled
def correct(state: Array, model: Array, dt_s: float, found_rad: float, doubt_rad2: float) -> float:
    """Take in a detection made `dt_s` after the last, and return its log likelihood."""
    x, v, xx, xv, vv = predict(state, model, dt_s)
    noise, error = model[NOISE] ** 2 + doubt_rad2, found_rad - x
    total = xx + noise
    state[0], state[1] = x + xx / total * error, v + xv / total * error
    state[2], state[3] = xx * noise / total, xv * noise / total
    state[4] = max(vv - xv**2 / total, state[3] ** 2 / state[2] + 1e-12 * vv)
    return log_likelihood(error, total)


@compiled
def log_likelihood(error_rad: float, variance_rad2: float) -> float:
    """Return a Gaussian's log density, less a constant, with a floor under outliers."""
    return -0.5 * (min(error_rad**2 / variance_rad2, _OUTLIER) + log(variance_rad2))


@compiled
def p_beyond(tolerance_rad: float, pan_rad2: float, tilt_rad2: float) -> float:
    """Return the chance that an error with these variances is larger than the tolerance."""
    # The disc stands in as a square: as wide for a thin error, of equal area for a round one.
    thin_rad2, wide_rad2 = min(pan_rad2, tilt_rad2), max(pan_rad2, tilt_rad2)
    roundness = min(sqrt(thin_rad2 / min(wide_rad2, tolerance_rad**2)), 1.0)
    half = tolerance_rad * (1 - (1 - _SQUARE_FOR_DISC) * roundness)
    return 1 - erf(half / sqrt(2 * pan_rad2)) * erf(half / sqrt(2 * tilt_rad2))
