"""`walk-paper` as one compiled loop, over the behaviours' own beliefs and values.

It runs several times as fast as the world and the controller, and knows what each step costs.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taskgaze.arbiters.lookahead import ballot
from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import Prospect
from taskgaze.behaviours.walking import scatter
from taskgaze.behaviours.walking.loss import weighted_sum
from taskgaze.behaviours.walking.pavement import START_SD, lane_prospect, lane_values
from taskgaze.behaviours.walking.rules import HALF_WIDTH_M, STEP_M, TURNS_RAD
from taskgaze.behaviours.walking.scatter import Appraisal, Scatter, ScatterValues
from taskgaze.beliefs.ground import lane as lanes
from taskgaze.beliefs.ground import tracks, unseen
from taskgaze.beliefs.ground.lane import Lane
from taskgaze.beliefs.ground.stride import Stride
from taskgaze.experiments.walk_training import truth as truths
from taskgaze.experiments.walk_training.hindsight import Oracle, lost_reward
from taskgaze.experiments.walk_training.truth import Truth
from taskgaze.jit import compiled
from taskgaze.routines.ground import SIGHT_M
from taskgaze.worlds.walk.sight import EDGE_SD

STEPS = 100
_LENGTH_M = STEPS * STEP_M + SIGHT_M
_HALF_CIRCLE_AHEAD = np.array([[1.0, 0.0, 0.0]])
_START_COVARIANCE = np.diag([*START_SD, 0.0]) ** 2
_EDGE_NOISE = np.diag(EDGE_SD**2)
_ALL_UNSEEN = unseen.all_unseen()


class Walk(NamedTuple):
    """The settings of a rehearsal. The walker has the oracle's noise, importances and tables."""

    oracle: Oracle
    items_per_m: float
    blocked_share: float
    obstacles: ScatterValues
    litter: ScatterValues


class Beliefs(NamedTuple):
    """What the three behaviours believe."""

    lane: Lane
    obstacles: Scatter
    litter: Scatter


@compiled
def rehearse(
    walk: Walk, layers: ballot.Layers, exploring: float, rng: np.random.Generator
) -> tuple[NDArray[np.float32], NDArray[np.int64], Array]:
    """Walk once; return each step's features, the seat that got the look, and the step's cost.

    A share `exploring` of looks is random. A look first affects the next step's cost.
    """
    features = np.empty((STEPS, ballot.FEATURES), np.float32)
    seats, costs = np.empty(STEPS, np.int64), np.empty(STEPS)
    obstacles_m = truths.strewn(walk.items_per_m, _LENGTH_M, rng)
    truth = Truth(0.0, 0.0, obstacles_m, truths.strewn(walk.items_per_m, _LENGTH_M, rng))
    nothing = Scatter(tracks.no_tracks(0), _ALL_UNSEEN.copy())
    beliefs = Beliefs(Lane(np.zeros(3), _START_COVARIANCE.copy()), nothing, nothing)
    importances = walk.oracle.importances
    history, near = ballot.no_history(len(importances)), truths.nearby(truth)
    q = np.empty((len(importances), len(TURNS_RAD)))
    for behaviour in range(len(q)):
        q[behaviour] = _values(beliefs, behaviour, walk)
    for step in range(STEPS):
        action = int(weighted_sum(q, importances).argmax())
        turn_rad = TURNS_RAD[action]
        costs[step] = lost_reward(near, action, walk.oracle, rng)
        truth = truths.step(truth, _strayed(turn_rad, walk, rng))
        beliefs, near = _predict(beliefs, turn_rad, walk), truths.nearby(truth)

        prospects = _prospects(beliefs, walk)
        features[step], seated = ballot.describe(prospects, history)
        seat = ballot.best_seat(layers, features[step], len(seated))
        seats[step] = rng.integers(0, len(seated)) if rng.random() < exploring else seat
        winner = seated[seats[step]]
        ballot.note_look(history, winner)
        for behaviour, prospect in enumerate(prospects):
            q[behaviour] = prospect.mean_q
        if rng.random() >= walk.blocked_share:
            beliefs = _look(beliefs, winner, near, rng)
            q[winner] = _values(beliefs, winner, walk)
    return features, seats, costs


@compiled
def _strayed(turn_rad: float, walk: Walk, rng: np.random.Generator) -> Stride:
    errors = rng.standard_normal(3) * walk.oracle.step_sd
    return Stride(turn_rad + errors[0], STEP_M + errors[1], errors[2], 0.0, 0.0)


@compiled
def _values(beliefs: Beliefs, behaviour: int, walk: Walk) -> Array:
    if behaviour == 0:
        return lane_values(beliefs.lane, walk.oracle.tables[0])
    if behaviour == 1:
        return scatter.appraise(beliefs.obstacles, walk.obstacles).mean_q
    return scatter.appraise(beliefs.litter, walk.litter).mean_q


@compiled
def _predict(beliefs: Beliefs, turn_rad: float, walk: Walk) -> Beliefs:
    stride = Stride(turn_rad, STEP_M, 0.0, walk.oracle.step_sd[0] ** 2, walk.oracle.step_sd[1] ** 2)
    obstacles = scatter.predict(beliefs.obstacles, stride)
    litter = scatter.predict(beliefs.litter, stride)
    return Beliefs(lanes.predict(beliefs.lane, stride, 0.0), obstacles, litter)


@compiled
def _prospects(beliefs: Beliefs, walk: Walk) -> tuple[Prospect, Prospect, Prospect]:
    obstacles = scatter.appraise(beliefs.obstacles, walk.obstacles)
    litter = scatter.appraise(beliefs.litter, walk.litter)
    pavement, weights = walk.oracle.tables[0], walk.oracle.importances
    own_q = lane_values(beliefs.lane, pavement), obstacles.mean_q, litter.mean_q
    total = weights[0] * own_q[0] + weights[1] * own_q[1] + weights[2] * own_q[2]
    rest = [total / (weights[i] or 1.0) - own_q[i] for i in range(3)]
    return (
        _weighted(lane_prospect(beliefs.lane, pavement, rest[0]), weights[0]),
        _weighted(_prospect(beliefs.obstacles, walk.obstacles, obstacles, rest[1]), weights[1]),
        _weighted(_prospect(beliefs.litter, walk.litter, litter, rest[2]), weights[2]),
    )


@compiled
def _prospect(
    belief: Scatter, values: ScatterValues, appraisal: Appraisal, others_q: Array
) -> Prospect:
    lost = scatter.losses(belief, values, appraisal, others_q)
    return scatter.prospect(belief, values, appraisal, lost)


@compiled
def _weighted(plain: Prospect, importance: float) -> Prospect:
    return Prospect(importance, plain.variance_m2, plain.mean_q, plain.covariances, plain.losses)


@compiled
def _look(beliefs: Beliefs, winner: int, near: Truth, rng: np.random.Generator) -> Beliefs:
    lane, obstacles, litter = beliefs
    if winner == 0:
        lane = lanes.see_edge(lane, truths.sight_edge(near, rng), _EDGE_NOISE, HALF_WIDTH_M)
    elif winner == 1:
        obstacles = _see(obstacles, near.obstacles_m, rng)
    else:
        litter = _see(litter, near.litter_m, rng)
    return Beliefs(lane, obstacles, litter)


@compiled
def _see(belief: Scatter, near_m: Array, rng: np.random.Generator) -> Scatter:
    seen_m, noises_m2 = truths.sight_items(near_m, rng)
    return scatter.correct(belief, seen_m, noises_m2, _HALF_CIRCLE_AHEAD, 1.0, 0)
