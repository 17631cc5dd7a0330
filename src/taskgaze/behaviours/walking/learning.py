"""Learning each behaviour's Q-function from simulated steps, by fitted value iteration.

A behaviour's state is that of one object, or of the pavement. From every node of a grid of
states, each action is tried many times under the world's noise. Values are then backed up
through those steps until they settle.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import inf, pi
from pathlib import Path

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.walking import rules
from taskgaze.behaviours.walking.rules import WalkRules
from taskgaze.behaviours.walking.values import ValueTable, load_table, look_up
from taskgaze.beliefs.ground.lane import walk_on
from taskgaze.beliefs.ground.stride import Stride, carry
from taskgaze.beliefs.ground.tracks import PASSED_M
from taskgaze.jit import compiled

DISCOUNT = 0.9
SHIPPED_VALUES = Path(__file__).with_name("values.npz")  # for the default noise and discount
HOOK = lambda name, q: q.max(axis=0)
_TRIES = 128  # of each action from each state
_SETTLED = 1e-5


@compiled
def _move_objects(states: Array, stride: Stride) -> Array:
    after = np.empty_like(states)
    for k in range(len(states)):
        after[k] = carry(states[k, 0], states[k, 1], stride)
    return after


@compiled
def _move_on_pavement(states: Array, stride: Stride) -> Array:
    after = np.empty_like(states)
    for k in range(len(states)):
        after[k] = walk_on(states[k, 0], states[k, 1], stride)[:2]
    return after


@dataclass(frozen=True)
class _Problem:
    """A grid of states, how they move, and which of them pay `reward` on arrival."""

    rows: Array
    columns: Array
    move: Callable[[Array, Stride], Array]
    pays: Callable[[Array], Array]
    reward: float
    pays_once: bool = False
    ends_below_row: float = -inf


def _within(radius_m: float) -> Callable[[Array], Array]:
    return lambda states: 1.0 * (np.square(states).sum(axis=-1) < radius_m**2)


def _paved(states: Array) -> Array:
    return (abs(states[..., 0]) <= rules.HALF_WIDTH_M).astype(float)


_OBJECT = np.linspace(-0.6, 5.4, 101), np.linspace(-3.6, 3.6, 121), _move_objects
_LANE = np.linspace(-4.2, 4.2, 141), np.linspace(-pi, pi, 97), _move_on_pavement
PROBLEMS = {
    "litter": _Problem(*_OBJECT, _within(rules.REACH_M), rules.LITTER_REWARD, True, PASSED_M),
    "obstacles": _Problem(
        *_OBJECT, _within(rules.COLLISION_M), -rules.CLEAR_REWARD, False, PASSED_M
    ),
    "pavement": _Problem(
        *_LANE, _paved, rules.PAVEMENT_REWARD
    ),
}


@lru_cache(maxsize=32)
def values_for(name: str, heading_rad: float, position_m: float, discount: float) -> ValueTable:
    """Return the shipped values if they fit this noise and discount; otherwise learn some."""
    walk = WalkRules(heading_noise_rad=heading_rad, position_noise_m=position_m)
    if walk == WalkRules() and discount == DISCOUNT:
        return load_table(SHIPPED_VALUES, name)
    return learn(name, walk, discount, np.random.default_rng(0))


def learn(name: str, walk: WalkRules, discount: float, rng: np.random.Generator) -> ValueTable:
    """Learn one behaviour's values under the walk's noise."""
    problem = PROBLEMS[name]
    rows, columns = problem.rows, problem.columns
    states = np.stack(np.meshgrid(rows, columns, indexing="ij"), axis=-1).reshape(-1, 2)
    errors = _step_errors(walk, rng)
    after = np.array(  # (actions, tries, states, 2)
        [
            [problem.move(states, Stride(turn + e[0], rules.STEP_M + e[1], e[2])) for e in errors]
            for turn in rules.TURNS_RAD
        ]
    )
    paid = problem.pays(after)
    reward = problem.reward * paid.mean(axis=1)
    goes_on = (after[..., 0] > problem.ends_below_row) * (1 - problem.pays_once * paid)
    still_there = 1 - problem.pays_once * problem.pays(states)

    axes = rows[0], columns[0], 1 / (rows[1] - rows[0]), 1 / (columns[1] - columns[0])
    q, change = np.zeros_like(reward), inf
    for _ in range(120):
        if change < _SETTLED:
            break
        best = ValueTable(HOOK(name, q).reshape(1, len(rows), len(columns)), *axes)
        onward = look_up(best, after.reshape(-1, 2)).reshape(goes_on.shape)
        future = np.einsum("ats,ats->as", goes_on, onward) / _TRIES
        before, q = q, still_there * (reward + discount * future)
        change = np.ptp(q - before)  # a rise that every state shares changes no choice
    return ValueTable(q.reshape(-1, len(rows), len(columns)), *axes)


def _step_errors(walk: WalkRules, rng: np.random.Generator) -> list[list[float]]:
    """Draw errors of turn, length and drift: evenly spread, and the same to left and right."""
    from scipy.stats import qmc  # slow to import, and the shipped values do without

    normal = qmc.MultivariateNormalQMC(np.zeros(3), seed=rng).random(_TRIES // 2)
    sd = np.array([walk.heading_noise_rad, walk.position_noise_m, walk.position_noise_m])
    errors: list[list[float]] = (np.vstack([normal, normal * (-1, 1, -1)]) * sd).tolist()
    return errors
