"""The order of steps when the task is known: its stage limits what comes next.

The chance of the next step is a softmax of three terms: what the step's standing is in the
stage (ready, a repeat, or early), that step's own liking for that standing, and the step before.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from taskgaze.arrays import Array, Indices
from taskgaze.tasks.chain import Routes, join
from taskgaze.tasks.durations import Run
from taskgaze.tasks.states import Stages

READY, REPEAT, EARLY, FAR_TOO_EARLY = range(4)
RESTART = 1e-4  # the chance, as a step ends, that the whole task begins again
STAYS_OVER = 0.95  # the chance that a pause, and not a repeat, follows once every step is done
_ASSUMED_LOGITS = np.array([0.0, -4.0, -5.0, -8.0])
_ASSUMED_PAUSES = 0.2


@dataclass(frozen=True)
class Order:
    """The learned part of the order. In `pairs` and `pauses`, the last row is the task's start.

    Attributes:
        logits: (standings, steps).
        pairs: (steps + 1, steps) added to them, by the step before.
        pauses: (steps + 1,) the chance that a pause follows each step.
    """

    logits: Array
    pairs: Array
    pauses: Array

    @classmethod
    def assumed(cls, steps: int) -> "Order":
        """Return the order to expect with no runs to learn from."""
        logits = _ASSUMED_LOGITS[:, None].repeat(steps, axis=1)
        return cls(logits, np.zeros((steps + 1, steps)), np.full(steps + 1, _ASSUMED_PAUSES))

    def p_next(self, standing: Indices, last: Indices) -> Array:
        """Return (n, steps) chances, from each step's (n, steps) standing and the (n,) last."""
        logits = np.take_along_axis(self.logits, standing, axis=0) + self.pairs[last]
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances: Array = weights / weights.sum(axis=1, keepdims=True)
        return chances


def standings(stages: Stages) -> Indices:
    """Return the (stages, steps) standing of each step."""
    early = np.where(stages.missing > 1, FAR_TOO_EARLY, EARLY)
    return np.where(stages.done, REPEAT, np.where(stages.missing, early, READY))


def fit_order(stages: Stages, runs: Sequence[Run]) -> Order:
    """Find the likeliest order under unit Gaussian priors. The number after the steps' is pause."""
    from scipy.optimize import minimize  # slow to import, and only fitting needs it

    count = stages.done.shape[1]
    assumed, choices = Order.assumed(count), []
    for run in runs:
        stage, last, paused = 0, count, False
        for step in run.steps:
            if step != count:
                choices.append((stage, last, step, paused))
                stage, last = stages.after[stage, step], step
            paused = step == count
    visited, lasts, chosen, pausing = np.array(choices, np.int64).reshape(-1, 4).T
    standing, rows = standings(stages)[visited], np.arange(len(chosen))
    pauses = np.bincount(lasts, pausing, count + 1).astype(float) + 2 * _ASSUMED_PAUSES
    pauses /= np.bincount(lasts, minlength=count + 1) + 2

    def unpack(weights: Array) -> Order:
        shared, own, pairs = np.split(weights, [4, 4 + 4 * count])
        logits = assumed.logits + shared[:, None] + own.reshape(4, count)
        return Order(logits, pairs.reshape(count + 1, count), pauses)

    def cost(weights: Array) -> tuple[float, Array]:
        errors = unpack(weights).p_next(standing, lasts)
        surprise = -np.log(errors[rows, chosen]).sum()
        errors[rows, chosen] -= 1
        own, pairs = np.zeros((4, count)), np.zeros((count + 1, count))
        np.add.at(own, (standing, np.arange(count)), errors)
        np.add.at(pairs, lasts, errors)
        slope = np.concatenate([own.sum(axis=1), own.ravel(), pairs.ravel()])
        return surprise + weights @ weights / 2, slope + weights

    return unpack(minimize(cost, np.zeros(4 + (count + 5) * count), jac=True, method="L-BFGS-B").x)


@dataclass(frozen=True)
class Unrolled:
    """A task and its order as a chain's nodes: each step in each stage, then each pause.

    A pause remembers the stage and the step that led to it, which together are a junction.

    Attributes:
        routes: The nodes and their links.
        junctions: The junction that each node leads to.
        p_next: (junctions, steps) the chance of the step that follows, if any does.
    """

    routes: Routes
    junctions: Indices
    p_next: Array


def unroll(stages: Stages, order: Order) -> Unrolled:
    """Lay out the nodes. Hubs are the junctions, then the same again on the way to a pause."""
    count = stages.done.shape[1]
    working = np.arange(stages.done.size)
    steps = working % count
    keys, leads_to = np.unique(
        np.append(stages.after.ravel() * (count + 1) + steps, count), return_inverse=True
    )
    leads_to, beginning = leads_to[:-1], int(leads_to[-1])
    (reached, lasts), hubs = np.divmod(keys, count + 1), np.arange(len(keys))
    resting, p_pause = len(working) + hubs, order.pauses[steps]
    p_over = STAYS_OVER * (reached == len(stages.done) - 1)
    p_next = (1 - p_over[:, None]) * order.p_next(standings(stages)[reached], lasts)
    start = np.zeros(len(working) + len(hubs))
    start[:count] = (1 - order.pauses[count]) * p_next[beginning]
    start[resting[beginning]] = order.pauses[count]
    exits = join(
        (working, leads_to, (1 - RESTART) * (1 - p_pause)),
        (working, len(hubs) + leads_to, (1 - RESTART) * p_pause),
        (resting, hubs, 1 - RESTART),
        (np.arange(len(start)), len(hubs) + beginning, RESTART),
    )
    entries = join(
        (hubs[:, None], reached[:, None] * count + np.arange(count), p_next),
        (hubs, resting, p_over),
        (len(hubs) + hubs, resting, 1.0),
    )
    routes = Routes(np.append(steps, np.full(len(hubs), count)), start, exits, entries)
    return Unrolled(routes, np.append(leads_to, hubs), p_next)
