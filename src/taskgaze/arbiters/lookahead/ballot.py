"""What the walking policy reads and how it scores: compiled, so that training runs the same code.

Behaviours are ranked by their bids and actions by their summed values, so no feature depends on
which behaviour or action is which.
"""

from math import asinh, log, sqrt

import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import Prospect
from taskgaze.jit import compiled

SEATS = 3  # the highest bidders, among which the policy chooses
ACTIONS = 3  # the best of the actuator's, at least this many
_OWN, _SHARED = 17, 4
FEATURES = SEATS * _OWN + _SHARED
_MEMORY_STEPS = 20

# One network scores every seat. It reads that seat's features first, and then its rivals'.
_BY_SEAT = np.arange(SEATS * _OWN).reshape(SEATS, _OWN)
SEATINGS = np.array(
    [
        [*_BY_SEAT[seat], *np.delete(_BY_SEAT, seat, axis=0).flat, *range(_BY_SEAT.size, FEATURES)]
        for seat in range(SEATS)
    ]
)

Layers = tuple[tuple[NDArray[np.float32], NDArray[np.float32]], ...]


@compiled
def no_history(behaviours: int) -> Array:
    """Return each behaviour's steps since its last look, its usual bid, and the steps counted."""
    history = np.zeros((behaviours, 3))
    history[:, 0] = SEATS
    return history


@compiled
def note_look(history: Array, winner: int) -> None:
    """Count a step, in which one behaviour had the look."""
    history[:, 0] += 1
    history[winner, 0] = 1


@compiled
def describe(
    prospects: tuple[Prospect, ...], history: Array
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Return the features and who has each seat, and add this step's bids to the history."""
    importances = np.array([each.importance for each in prospects])
    weights = importances / np.exp(np.log(importances[importances > 0]).mean())
    total_q, bids = np.zeros(len(prospects[0].mean_q)), np.empty(len(prospects))
    for i, each in enumerate(prospects):
        total_q += weights[i] * each.mean_q
        bids[i] = 3 * sqrt(max(weights[i] * each.losses.sum(), 0.0)) if weights[i] else -1.0
        history[i, 2] = min(history[i, 2] + 1, _MEMORY_STEPS)
        history[i, 1] += (bids[i] - history[i, 1]) / history[i, 2]
    actions = np.argsort(-total_q, kind="mergesort")
    seated = np.argsort(-bids, kind="mergesort")[: min(SEATS, (weights > 0).sum())]

    features = np.zeros(FEATURES, np.float32)
    for seat, i in enumerate(seated):
        own = features[seat * _OWN : (seat + 1) * _OWN]
        own[0], own[1], own[2] = 1.0, bids[i], history[i, 1]
        own[3], own[4] = log(min(history[i, 0], _MEMORY_STEPS)), history[i, 0] == 1
        _describe_values(prospects[i], weights[i], actions, own[5:])
    for rank in range(1, ACTIONS):
        features[-2 * rank] = 2 * sqrt(total_q[actions[0]] - total_q[actions[rank]])
        features[1 - 2 * rank] = actions[rank - 1] == 0  # the first action is to carry on
    return features, seated


@compiled
def _describe_values(
    prospect: Prospect, weight: float, actions: NDArray[np.int64], out: NDArray[np.float32]
) -> None:
    """Write the best action's value and its leads over the next two, with the doubt about each."""
    best, q = actions[0], prospect.mean_q
    out[0] = log(prospect.variance_m2 + 1e-3) / 2 + 1.5
    for rank in range(ACTIONS):
        other, apart = actions[rank], 1.0 * (rank > 0)
        out[1 + rank] = asinh((3.0 if rank else 1.0) * weight * (q[best] - apart * q[other]))
        for share, spread in enumerate(prospect.covariances):
            variance = spread[best, best] + apart * (spread[other, other] - 2 * spread[best, other])
            out[4 + 4 * share + rank] = 2 * sqrt(weight * sqrt(max(variance, 0.0)))
    for share in range(2):
        out[7 + 4 * share] = 3 * sqrt(max(weight * prospect.losses[share], 0.0))


def is_taken(features: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Return which seats have a behaviour, as (…, seats)."""
    return features[..., _BY_SEAT[:, 0]] > 0


@compiled
def best_seat(layers: Layers, features: NDArray[np.float32], seats: int) -> int:
    """Return the seat whose look is expected to cost the least in the long run."""
    costs = np.empty(seats)
    for seat in range(seats):
        signal = features[SEATINGS[seat]]
        for depth, (weights, biases) in enumerate(layers):
            signal = weights @ (np.maximum(signal, np.float32(0)) if depth else signal) + biases
        costs[seat] = signal[0]
    return int(costs.argmin())
