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
from typing import TYPE_CHECKING

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.walking import rules
from taskgaze.behaviours.walking.rules import WalkRules
from taskgaze.behaviours.walking.values import ValueTable, load_table, nodes_around
from taskgaze.beliefs.ground.lane import walk_on
from taskgaze.beliefs.ground.stride import Stride, carry
from taskgaze.beliefs.ground.tracks import PASSED_M
from taskgaze.jit import compiled

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

DISCOUNT = 0.9
SHIPPED_VALUES = Path(__file__).with_name("values.npz")  # for the default noise and discount
_LEAST_STRAYING_RAD = 0.15
_TRIES = 128  # of each action from each state
_SETTLED = 1e-5


@compiled
def move_objects(states: Array, stride: Stride) -> Array:
    """Return where (n, 2) points on the ground lie after a stride."""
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

    def table(self, q: Array) -> ValueTable:
        rows, columns = self.rows, self.columns
        per_unit = 1 / (rows[1] - rows[0]), 1 / (columns[1] - columns[0])
        return ValueTable(q.reshape(-1, len(rows), len(columns)), rows[0], columns[0], *per_unit)


def _within(radius_m: float) -> Callable[[Array], Array]:
    return lambda states: (np.square(states).sum(axis=-1) < radius_m**2).astype(np.float64)


def _paved(states: Array) -> Array:
    return (abs(states[..., 0]) <= rules.HALF_WIDTH_M).astype(float)


_OBJECT = np.linspace(-0.6, 5.4, 101), np.linspace(-3.6, 3.6, 121), move_objects
_LANE = np.linspace(-4.2, 4.2, 141), np.linspace(-pi, pi, 97), _move_on_pavement
PROBLEMS = {
    "litter": _Problem(*_OBJECT, _within(rules.REACH_M), rules.LITTER_REWARD, True, PASSED_M),
    "obstacles": _Problem(
        *_OBJECT, _within(rules.COLLISION_M), -rules.CLEAR_REWARD, False, PASSED_M
    ),
    "pavement": _Problem(*_LANE, _paved, rules.PAVEMENT_REWARD),
}


@lru_cache(maxsize=32)
def values_for(name: str, heading_rad: float, position_m: float, discount: float) -> ValueTable:
    """Return the shipped values if they fit this noise and discount; otherwise learn some."""
    walk = WalkRules(heading_noise_rad=heading_rad, position_noise_m=position_m)
    if walk == WalkRules() and discount == DISCOUNT:
        return load_table(SHIPPED_VALUES, name)
    return learn(name, walk, discount, seed=0)


def learn(name: str, walk: WalkRules, discount: float, seed: int) -> ValueTable:
    """Learn one behaviour's values under the walk's noise."""
    problem = PROBLEMS[name]
    reward, leads_to = _experience(name, walk, seed)
    q, change, overruled = np.zeros_like(reward), inf, overruled_share(walk)
    while change > _SETTLED:
        onward = (1 - overruled) * q.max(axis=0) + overruled * q.mean(axis=0)
        before, q = q, reward + discount * np.array([each @ onward for each in leads_to])
        change = np.ptp(q - before)  # a rise that every state shares changes no choice
    return problem.table(q)


def overruled_share(walk: WalkRules) -> float:
    """Return the share of later steps at which a behaviour plans on not getting its way.

    It shares the legs, so one that counted on precise steps would leave every turn to the last
    moment, and then lose the vote. Random turns bring a step's straying up to a set level.
    """
    missing_rad2 = max(_LEAST_STRAYING_RAD**2 - walk.heading_noise_rad**2, 0.0)
    return missing_rad2 / float(np.var(rules.TURNS_RAD))


@lru_cache(maxsize=len(PROBLEMS))  # it serves every discount
def _experience(name: str, walk: WalkRules, seed: int) -> tuple[Array, list["csr_matrix"]]:
    """Try each action from each state; return its mean reward, and its chances of each state."""
    problem, errors = PROBLEMS[name], _step_errors(walk, np.random.default_rng(seed))
    axes = np.meshgrid(problem.rows, problem.columns, indexing="ij")
    states = np.stack(axes, axis=-1).reshape(-1, 2)
    grid = problem.table(np.zeros(len(states)))
    still_there = 1 - problem.pays_once * problem.pays(states)
    rewards, leads_to = [], []
    for turn_rad in rules.TURNS_RAD:
        strides = [Stride(turn_rad + turn, rules.STEP_M + on, side) for turn, on, side in errors]
        after = np.stack([problem.move(states, stride) for stride in strides], axis=1)
        paid = problem.pays(after)
        rewards.append(still_there * problem.reward * paid.mean(axis=1))
        goes_on = (after[..., 0] > problem.ends_below_row) * (1 - problem.pays_once * paid)
        leads_to.append(_chances(grid, after, still_there[:, None] * goes_on / _TRIES))
    return np.array(rewards), leads_to


def _chances(grid: ValueTable, after: Array, weights: Array) -> "csr_matrix":
    """Share each of (states, tries) outcomes among the nodes around it, as a look-up would."""
    from scipy.sparse import csr_matrix

    nodes, shares = nodes_around(grid, after.reshape(-1, 2))
    shares *= weights.reshape(-1, 1)
    starts = np.arange(0, nodes.size + 1, nodes.size // len(after))
    each_try = csr_matrix((shares.ravel(), nodes.ravel(), starts), shape=(len(after),) * 2)
    chances = each_try.tocsc()  # which sorts in linear time
    chances.sum_duplicates()
    return chances.tocsr()


def _step_errors(walk: WalkRules, rng: np.random.Generator) -> list[list[float]]:
    """Draw errors of turn, length and drift: evenly spread, and the same to left and right."""
    from scipy.stats import qmc  # slow to import, and the shipped values do without

    normal = qmc.MultivariateNormalQMC(np.zeros(3), seed=rng).random(_TRIES // 2)
    sd = np.array([walk.heading_noise_rad, walk.position_noise_m, walk.position_noise_m])
    errors: list[list[float]] = (np.vstack([normal, normal * (-1, 1, -1)]) * sd).tolist()
    return errors
