"""What an action loses to the oracle's, found by letting the oracle walk on from each.

Summed over a walk, these losses have the walk's regret as their mean (the performance difference
lemma of Kakade and Langford 2002). Unlike rewards, they fall at the step that was to blame. The
values' own shortfall will not do: each object's values ignore the others, so much is never lost.
"""

from typing import NamedTuple

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.walking.learning import DISCOUNT
from taskgaze.behaviours.walking.rules import REACH_M, STEP_M, TURNS_RAD
from taskgaze.behaviours.walking.values import ValueTable, values_at
from taskgaze.beliefs.ground.lane import walk_on
from taskgaze.beliefs.ground.stride import Stride, carry
from taskgaze.beliefs.ground.tracks import PASSED_M
from taskgaze.experiments.walk_training.truth import Truth
from taskgaze.jit import compiled, inlined

_STEPS = 8  # later ones add more noise than loss
_TRIES = 4


class Oracle(NamedTuple):
    """A walker who knows the truth. Tables and importances are of pavement, obstacles, litter."""

    tables: tuple[ValueTable, ValueTable, ValueTable]
    importances: Array
    step_sd: Array  # of the turn, the length and the drift
    overruled_share: float  # as the tables were learned


@compiled
def lost_reward(near: Truth, action: int, oracle: Oracle, rng: np.random.Generator) -> float:
    """Return an estimate of the reward that the oracle's action would gain over this one."""
    q = np.empty(len(TURNS_RAD))
    _appraise(near, oracle, q)
    best, lost = int(q.argmax()), 0.0
    if best == action:
        return 0.0
    for _ in range(_TRIES):
        errors = rng.standard_normal((_STEPS, 3)) * oracle.step_sd
        lost += _overrated(near, action, oracle, errors) - _overrated(near, best, oracle, errors)
    return float(q[best] - q[action] + lost / _TRIES)


@compiled
def _overrated(near: Truth, action: int, oracle: Oracle, errors: Array) -> float:
    """Return how far the oracle's walk after an action falls short of what the values promised.

    Each value is a reward plus the discounted worth of the next state, on average. Summing the
    gaps between that worth and the values then met leaves out the luck of the rewards.
    """
    q, gaps = np.empty(len(TURNS_RAD)), 0.0
    offset_m, heading_rad = near.offset_m, near.heading_rad
    obstacles_m, litter_m = near.obstacles_m.copy(), near.litter_m.copy()
    for step in range(len(errors)):
        turn_rad, forward_m = TURNS_RAD[action] + errors[step, 0], STEP_M + errors[step, 1]
        stride = Stride(turn_rad, forward_m, errors[step, 2], 0.0, 0.0)
        offset_m, heading_rad, _ = walk_on(offset_m, heading_rad, stride)
        obstacles_m, litter_m = _pass(obstacles_m, stride, 0.0), _pass(litter_m, stride, REACH_M)
        promised = _appraise(Truth(offset_m, heading_rad, obstacles_m, litter_m), oracle, q)
        action = int(q.argmax())
        gaps += DISCOUNT * promised - q[action]
    return gaps


@inlined
def _pass(places_m: Array, stride: Stride, reach_m: float) -> Array:
    """Move the places, in their own array, and return those neither passed nor reached."""
    kept = 0
    for k in range(len(places_m)):
        x_m, y_m = carry(places_m[k, 0], places_m[k, 1], stride)
        places_m[kept, 0], places_m[kept, 1] = x_m, y_m
        kept += x_m > PASSED_M and x_m * x_m + y_m * y_m >= reach_m * reach_m
    return places_m[:kept]


@compiled
def _appraise(near: Truth, oracle: Oracle, q: Array) -> float:
    """Write each action's value, and return the sum of what each thing alone would be worth."""
    (pavement, obstacles, litter), weights = oracle.tables, oracle.importances
    q[:] = 0.0
    worth = _add(values_at(pavement, near.offset_m, near.heading_rad), weights[0], oracle, q)
    for x_m, y_m in near.obstacles_m:
        worth += _add(values_at(obstacles, x_m, y_m), weights[1], oracle, q)
    for x_m, y_m in near.litter_m:
        worth += _add(values_at(litter, x_m, y_m), weights[2], oracle, q)
    return worth


@inlined
def _add(own: tuple[float, float, float], weight: float, oracle: Oracle, q: Array) -> float:
    for action in range(len(q)):
        q[action] += weight * own[action]
    best, mean = max(own), sum(own) / len(own)
    return weight * (best + oracle.overruled_share * (mean - best))
