"""Where an unseen object may be, as weighted samples that looking and not seeing can carve.

A cloud is (n, 5): pan, tilt, their velocities, and a weight. The weights sum to 1.
"""

from math import sqrt

import numpy as np

from taskgaze.arrays import Array
from taskgaze.beliefs.wander import spread
from taskgaze.beliefs.window import shows, turn
from taskgaze.jit import compiled

WEIGHT = 4
PARTS = 5  # the middle, and what lies to each side of it
PART_MASS, PART_MEAN, PART_VELOCITY, PART_SD, PART_COLUMNS = 0, 1, 3, 5, 7
_MIDDLE = 0.2  # the middle part's half-size, in fields of view
_LEAST_PART = 0.03


def shocks(rng: np.random.Generator, sets: int, samples: int) -> Array:
    """Draw (sets, samples, 4) normal values in opposite pairs, so that no mean is disturbed."""
    half = rng.standard_normal((sets, samples // 2, 4))
    return np.concatenate([half, -half], axis=1)


@compiled
def _shake(cloud: Array, axis: int, xx: float, xv: float, vv: float, noise: Array) -> None:
    sd = sqrt(xx)
    shared = xv / sd if sd > 0 else 0.0
    own = sqrt(max(vv - shared**2, 0.0))
    for sample in range(len(cloud)):
        cloud[sample, axis] += sd * noise[sample, axis]
        cloud[sample, axis + 2] += shared * noise[sample, axis] + own * noise[sample, axis + 2]


@compiled
def draw(cloud: Array, axis: int, state: Array, noise: Array) -> None:
    """Sample one axis afresh from a Gaussian state."""
    for sample in range(len(cloud)):
        cloud[sample, axis], cloud[sample, axis + 2] = state[0], state[1]
        cloud[sample, WEIGHT] = 1 / len(cloud)
    _shake(cloud, axis, state[2], state[3], state[4], noise)


@compiled
def drift(cloud: Array, axis: int, model: Array, dt_s: float, noise: Array) -> None:
    """Move every sample on along one axis."""
    carry_s, lasts, xx, xv, vv = spread(model, dt_s)
    for sample in range(len(cloud)):
        cloud[sample, axis] += carry_s * cloud[sample, axis + 2]
        cloud[sample, axis + 2] *= lasts
    _shake(cloud, axis, xx, xv, vv, noise)


@compiled
def carve(
    cloud: Array, shown: Array, miss_chance: float, field: Array, stay_chance: float
) -> tuple[float, float]:
    """Discount the samples in view, and those that no look can test.

    `field` is the middle and the half-size of all that the head can see, in pan and then tilt.
    Return the weight that was not ruled out, and the part of it that is written off.
    """
    kept = dropped = 0.0
    for sample in range(len(cloud)):
        pan_rad, tilt_rad, weight = cloud[sample, 0], cloud[sample, 1], cloud[sample, WEIGHT]
        if shows(shown, pan_rad, tilt_rad):
            weight *= miss_chance
        elif abs(turn(pan_rad - field[0])) > field[1] or abs(tilt_rad - field[2]) > field[3]:
            dropped += weight * (1 - stay_chance)
            weight *= stay_chance
        cloud[sample, WEIGHT] = weight
        kept += weight
    for sample in range(len(cloud)):
        cloud[sample, WEIGHT] = max(cloud[sample, WEIGHT] / kept, 1e-30)
    return kept + dropped, dropped


@compiled
def split(cloud: Array, hfov_rad: float, vfov_rad: float, parts: Array) -> int:
    """Sum the cloud up as a few Gaussians in the first rows of `parts`; return how many."""
    pan_rad = tilt_rad = 0.0
    for sample in range(len(cloud)):
        pan_rad += cloud[sample, WEIGHT] * cloud[sample, 0]
        tilt_rad += cloud[sample, WEIGHT] * cloud[sample, 1]
    parts[:PARTS] = 0.0
    for sample in range(len(cloud)):
        across = (cloud[sample, 0] - pan_rad) / hfov_rad
        up = (cloud[sample, 1] - tilt_rad) / vfov_rad
        part = 0
        if max(abs(across), abs(up)) > _MIDDLE:
            part = 1 + (across > 0) if abs(across) > abs(up) else 3 + (up > 0)
        weight = cloud[sample, WEIGHT]
        parts[part, PART_MASS] += weight
        for column in range(4):
            parts[part, PART_MEAN + column] += weight * cloud[sample, column]
        for axis in range(2):
            parts[part, PART_SD + axis] += weight * cloud[sample, axis] ** 2
    return _from_sums(parts)


@compiled
def _from_sums(parts: Array) -> int:
    count, total = 0, 0.0
    for part in range(PARTS):
        mass = parts[part, PART_MASS]
        if mass > _LEAST_PART:
            for column in range(PART_MEAN, PART_COLUMNS):
                parts[count, column] = parts[part, column] / mass
            for axis in range(2):
                variance = parts[count, PART_SD + axis] - parts[count, PART_MEAN + axis] ** 2
                parts[count, PART_SD + axis] = sqrt(max(variance, 0.0))
            parts[count, PART_MASS] = mass
            count, total = count + 1, total + mass
    for part in range(count):
        parts[part, PART_MASS] /= total
    return count


@compiled
def climb(
    cloud: Array, pan_rad: float, tilt_rad: float, radius_rad: float
) -> tuple[float, float, float]:
    """Shift a guess towards where the weight is densest; return it and the weight around it."""
    mass = 0.0
    for _ in range(3):
        mass = pan_sum = tilt_sum = 0.0
        for sample in range(len(cloud)):
            across, up = cloud[sample, 0] - pan_rad, cloud[sample, 1] - tilt_rad
            weight = cloud[sample, WEIGHT] * max(1 - (across**2 + up**2) / radius_rad**2, 0.0)
            mass += weight
            pan_sum += weight * across
            tilt_sum += weight * up
        if mass > 0:
            pan_rad, tilt_rad = pan_rad + pan_sum / mass, tilt_rad + tilt_sum / mass
    return pan_rad, tilt_rad, mass
