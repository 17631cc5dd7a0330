"""Compiled loops over all the objects of one label, so that a frame takes few calls from Python."""

from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array
from taskgaze.beliefs import cloud, target, wander
from taskgaze.beliefs.target import Indices
from taskgaze.beliefs.window import turn
from taskgaze.jit import compiled

Records = NDArray[np.void]
_CARVED = 0.8  # with less of its path than this left, the Gaussian's mean is a poor guess
_ASTRAY_RAD2 = 1.0


@compiled
def match_gains(
    targets: Records,
    models: Array,
    best: Indices,
    dt_s: float,
    found_rad: Array,
    blur_rad: float,
    area_rad2: float,
    newcomers: float,
) -> Array:
    """Return the (n, d) log odds that each detection is of each object and not of a newcomer."""
    gains = np.empty((len(targets), len(found_rad)))
    for index in range(len(targets)):
        each = targets[index]
        near = target.density(each, models, best, dt_s, found_rad, blur_rad)
        elsewhere = each["astray"] + 1e-3
        far = log(elsewhere / newcomers)
        for found in range(len(found_rad)):
            odds = (each["near"] * near[found] * area_rad2 + elsewhere) / newcomers
            gains[index, found] = log(odds) if near[found] > 0 else far
    return gains


@compiled
def advance(
    targets: Records,
    models: Array,
    best: Indices,
    evidence: Array,
    matches: Indices,
    found_rad: Array,
    noise: Array,
    shown: Array,
    field: Array,
    chances: tuple[float, float],
    dt_s: float,
    leaves_per_s: float,
) -> None:
    """Update each object with its detection, or with the lack of one where its match is −1."""
    for index in range(len(targets)):
        each = targets[index]
        if matches[index] < 0:
            target.coast(each, models, best, dt_s, noise)
            target.not_seen(each, shown, field, chances[0], chances[1], dt_s, leaves_per_s)
        elif each["hits"] == 0 or each["astray"] > 0.9:  # what was known of its motion is useless
            hits = each["hits"]
            target.start(each, models, found_rad[matches[index]])
            each["hits"] += hits
        else:
            target.sighted(each, models, best, found_rad[matches[index]], dt_s, evidence)


@compiled
def places(
    targets: Records, best: Indices, hfov_rad: float, vfov_rad: float
) -> tuple[Array, Indices]:
    """Return the parts into which the objects' beliefs fall, and the object of each part."""
    parts = np.empty((cloud.PARTS * len(targets), cloud.PART_COLUMNS))
    owners = np.empty(len(parts), np.int64)
    used = 0
    for index in range(len(targets)):
        count = target.places(targets[index], best, hfov_rad, vfov_rad, parts[used:])
        parts[used : used + count, cloud.PART_MASS] *= targets[index]["near"]
        owners[used : used + count] = index
        used += count
    return parts[:used], owners[:used]


@compiled
def from_base(parts: Array, yaw_rad: float, middle_rad: float) -> Array:
    """Return the parts' (n, 2) directions from a turned base, with pans about the middle one."""
    aims_rad = parts[:, cloud.PART_MEAN : cloud.PART_VELOCITY].copy()
    for each in range(len(aims_rad)):
        aims_rad[each, 0] = middle_rad + turn(aims_rad[each, 0] - yaw_rad - middle_rad)
    return aims_rad


@compiled
def p_off(
    targets: Records,
    models: Array,
    best: Indices,
    owners: Indices,
    unseen_s: Array,
    tolerance_rad: float,
) -> Array:
    """Return the (t, n) chance that each owner, unseen for that long, is beyond the tolerance."""
    chances = np.empty((len(unseen_s), len(owners)))
    for time in range(len(unseen_s)):
        for part, owner in enumerate(owners):
            chances[time, part] = target.p_off(
                targets[owner], models, best, unseen_s[time, part], tolerance_rad
            )
    return chances


@compiled
def estimates(
    targets: Records,
    models: Array,
    best: Indices,
    parts: Array,
    owners: Indices,
    tolerance_rad: float,
) -> Array:
    """Return each object's likeliest pan and tilt, and the variance of each about that guess."""
    result = np.empty((len(targets), 4))
    for index in range(len(targets)):
        each = targets[index]
        for axis in range(2):
            state, model = each["states"][axis, best[axis]], models[axis, best[axis]]
            x, _, xx, _, _ = wander.predict(state, model, each["unseen_s"])
            result[index, axis] = each["anchor"][axis, 0] if each["rest_s"] > 0 else x
            result[index, 2 + axis] = xx
    densest = np.zeros(len(targets))
    for part, index in enumerate(owners):
        each = targets[index]
        if each["kept"] < _CARVED and each["rest_s"] <= 0:
            radius_rad = max(1.5 * tolerance_rad, 0.7 * sqrt(result[index, 2]))
            mean = parts[part, cloud.PART_MEAN :]
            pan_rad, tilt_rad, mass = cloud.climb(each["cloud"], mean[0], mean[1], radius_rad)
            if mass > densest[index]:
                densest[index], result[index, 0], result[index, 1] = mass, pan_rad, tilt_rad
    for index in range(len(targets)):
        lost = targets[index]["astray"] / (targets[index]["astray"] + targets[index]["near"])
        result[index, 2] += lost * _ASTRAY_RAD2
        result[index, 3] += lost * _ASTRAY_RAD2 / 10
    return result
