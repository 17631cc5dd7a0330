"""The belief about one object, as a numpy record that compiled code updates in place.

The object is `near` its predicted path, `astray` anywhere that has not been seen lately, or gone.
If it has stood at its `anchor` for a while, `rest_s` is positive. Directions are in the odometry
frame. `models` is (2, m, 3), for pan and tilt, and `best` holds the index in use on each axis.
A sighting is a pan, a tilt, and the variance by which each is worse than a detection usually is.
"""

from math import exp, pi, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array
from taskgaze.beliefs import cloud, wander
from taskgaze.beliefs.window import shows, turn
from taskgaze.jit import compiled

Target = Any  # one record of `target_dtype`
Indices = NDArray[np.int64]

_FIRST_SIGHT = 0.8  # the chance that a single detection is of something real
_OCCLUSION_S = 0.7  # unseen for less than this, an object is taken to be hidden for a moment
_STRAYS_PER_S = 0.015
_OUT_OF_REACH_S = 8.0  # how long a prediction is trusted where no look can test it
_SEARCH_S = 15.0  # how long one that may leave is thought to stay once it is astray
_SETTLING_S, _SETTLING_TRANSITS = 0.5, 3.0  # a stay must outlast a walker's passing through
_FIRST_REST_S, _LONGEST_REST_S = 0.3, 8.0
_UNWATCHED_S = 0.4  # the most that a gap adds to a rest: a wanderer may be back by chance
_ANCHOR_CREEP = 0.002  # of a detection's variance, so that the anchor never stops listening


def target_dtype(models: int, samples: int) -> "np.dtype[np.void]":
    """Return the record for a bank of that many models and a cloud of that many samples."""
    fields: list[Any] = [
        ("states", float, (2, models, 5)),
        ("cloud", float, (samples, 5)),
        ("anchor", float, (2, 2)),  # on each axis, its mean place of late, and the variance
        *((name, float) for name in ("near", "astray", "rest_s", "unseen_s")),
        ("kept", float),  # the share of its predicted path that looking has not ruled out
        ("hits", np.int64),
        ("number", np.int64),
    ]
    return np.dtype(fields, align=True)


@compiled
def start(target: Target, models: Array, found_rad: Array) -> None:
    """Begin with a first detection."""
    for axis in range(2):
        for model in range(models.shape[1]):
            state = target["states"][axis, model]
            wander.begin(state, models[axis, model], found_rad[axis], found_rad[axis + 2])
        target["anchor"][axis, 0] = found_rad[axis]
        target["anchor"][axis, 1] = target["states"][axis, 0, 2]
    target["near"], target["astray"], target["kept"] = _FIRST_SIGHT, 0.0, 1.0
    target["rest_s"], target["unseen_s"], target["hits"] = _FIRST_REST_S, 0.0, 1


@compiled
def sighted(
    target: Target, models: Array, best: Indices, found_rad: Array, dt_s: float, evidence: Array
) -> None:
    """Take in a detection, and add its log likelihood under each model to `evidence`."""
    gap_s, moved = target["unseen_s"] + dt_s, False
    for axis in range(2):
        states, anchor, model = target["states"][axis], target["anchor"][axis], best[axis]
        found, doubt_rad2 = anchor[0] + turn(found_rad[axis] - anchor[0]), found_rad[axis + 2]
        for each in range(len(states)):
            likelihood = wander.correct(states[each], models[axis, each], gap_s, found, doubt_rad2)
            evidence[axis, each] += likelihood
        noise_rad2 = models[axis, model, wander.NOISE] ** 2 + doubt_rad2
        moved |= abs(states[model, 0] - anchor[0]) > _leeway_rad(models[axis], noise_rad2)
        gain = anchor[1] / (anchor[1] + noise_rad2)
        anchor[0] += gain * (found - anchor[0])
        anchor[1] = (gain + _ANCHOR_CREEP) * noise_rad2
    target["rest_s"] = min(target["rest_s"] + min(gap_s, _UNWATCHED_S), _LONGEST_REST_S)
    if moved:
        _weigh_anchor(target, models, best)
    target["near"], target["astray"], target["kept"], target["unseen_s"] = 1.0, 0.0, 1.0, 0.0
    target["hits"] += 1


@compiled
def _leeway_rad(bank: Array, noise_rad2: float) -> float:
    """Return how far a still object may seem to move. The bank's estimate of noise is coarse."""
    return 4 * sqrt(noise_rad2) + 2 * float(bank[0, wander.NOISE])


@compiled
def _weigh_anchor(target: Target, models: Array, best: Indices) -> None:
    """Move the anchor to where the object now is, and begin the wait for it to settle there."""
    for axis in range(2):
        state = target["states"][axis, best[axis]]
        target["anchor"][axis, 0], target["anchor"][axis, 1] = state[0], state[2]
    model = models[0, best[0]]
    transit_s = _leeway_rad(models[0], model[wander.NOISE] ** 2) / model[wander.SPEED]
    target["rest_s"] = -_SETTLING_S - _SETTLING_TRANSITS * transit_s


@compiled
def coast(target: Target, models: Array, best: Indices, dt_s: float, noise: Array) -> None:
    """Move the cloud on through a frame with no detection. `noise` holds two sets of shocks."""
    for axis in range(2):
        if target["unseen_s"] == 0:
            cloud.draw(target["cloud"], axis, target["states"][axis, best[axis]], noise[1])
        cloud.drift(target["cloud"], axis, models[axis, best[axis]], dt_s, noise[0])
    target["unseen_s"] += max(dt_s, 1e-9)


@compiled
def not_seen(
    target: Target,
    shown: Array,
    field: Array,
    miss_chance: float,
    hid_chance: float,
    dt_s: float,
    leaves_per_s: float,
) -> None:
    """Learn from a frame that did not report the object; `hid_chance` is that of one astray."""
    near, astray = target["near"], target["astray"]
    gone = max(1 - near - astray, 0.0) if leaves_per_s > 0 else 0.0
    if target["unseen_s"] > _OCCLUSION_S:
        strays = near * (1 - exp(-_STRAYS_PER_S * dt_s))
        near, astray = near - strays, astray + strays
        if leaves_per_s > 0:
            left_near = near * (1 - exp(-leaves_per_s * dt_s))
            left_astray = astray * (1 - exp(-dt_s / _SEARCH_S))
            near, astray = near - left_near, astray - left_astray
            gone += left_near + left_astray
    stay_chance = max(exp(-dt_s / _OUT_OF_REACH_S), 1e-6)
    kept, dropped = cloud.carve(target["cloud"], shown, miss_chance, field, stay_chance)
    near, astray = near * (kept - dropped), astray * hid_chance + near * dropped
    total = near + astray + gone + 1e-300
    target["near"], target["astray"] = near / total, astray / total
    target["kept"] *= kept
    anchor = target["anchor"]
    if target["unseen_s"] > _OCCLUSION_S and shows(shown, anchor[0, 0], anchor[1, 0]):
        target["rest_s"] = min(target["rest_s"], miss_chance * target["rest_s"] - dt_s)


@compiled
def p_still(rest_s: float, unseen_s: float) -> float:
    """Return the chance that it has not moved: what has stood for long should stand for long."""
    return rest_s / (rest_s + unseen_s) if rest_s > 0 else 0.0


@compiled
def p_off(
    target: Target, models: Array, best: Indices, unseen_s: float, tolerance_rad: float
) -> float:
    """Return the chance that, unseen for that long, it is beyond the tolerance of its belief."""
    pan_rad2 = wander.predict(target["states"][0, best[0]], models[0, best[0]], unseen_s)[2]
    tilt_rad2 = wander.predict(target["states"][1, best[1]], models[1, best[1]], unseen_s)[2]
    moved = 1 - p_still(target["rest_s"], unseen_s)
    return moved * wander.p_beyond(tolerance_rad, pan_rad2, tilt_rad2)


@compiled
def places(target: Target, best: Indices, hfov_rad: float, vfov_rad: float, parts: Array) -> int:
    """Write where to look for it into the first rows of `parts`; return how many."""
    if target["unseen_s"] > 0:
        return cloud.split(target["cloud"], hfov_rad, vfov_rad, parts)
    parts[0, cloud.PART_MASS] = 1.0
    for axis in range(2):
        state = target["states"][axis, best[axis]]
        parts[0, cloud.PART_MEAN + axis] = state[0]
        parts[0, cloud.PART_VELOCITY + axis] = 0.0 if target["rest_s"] > 0 else state[1]
        parts[0, cloud.PART_SD + axis] = sqrt(state[2])
    return 1


@compiled
def density(
    target: Target, models: Array, best: Indices, dt_s: float, found_rad: Array, blur_rad: float
) -> Array:
    """Return its density, a square radian, at each of (n, 4) sightings, if it is near."""
    gap_s = target["unseen_s"] + dt_s
    pan, _, pan_rad2, _, _ = wander.predict(target["states"][0, best[0]], models[0, best[0]], gap_s)
    tilt, _, tilt_rad2, _, _ = wander.predict(
        target["states"][1, best[1]], models[1, best[1]], gap_s
    )
    pan_rad2 += models[0, best[0], wander.NOISE] ** 2
    tilt_rad2 += models[1, best[1], wander.NOISE] ** 2
    result = np.zeros(len(found_rad))
    # A wider second Gaussian allows for a box that jumps, and for one who has turned round.
    for share, inflation, floor_rad in ((0.85, 1.0, blur_rad / 4), (0.15, 4.0, blur_rad)):
        scale = share / (2 * pi * max(target["kept"], 0.1))
        for each in range(len(found_rad)):
            across = inflation * pan_rad2 + floor_rad**2 + found_rad[each, 2]
            up = inflation * tilt_rad2 + floor_rad**2 + found_rad[each, 3]
            squares = turn(found_rad[each, 0] - pan) ** 2 / across
            squares += (found_rad[each, 1] - tilt) ** 2 / up
            if squares < 50:
                result[each] += scale * exp(-squares / 2) / sqrt(across * up)
    return result
