"""The weights and discounts under which the turns that were made are likeliest.

    P(turn) ∝ exp(Σ weight × Q(turn; discount) + habit(|turn|))

The sum is over behaviours, as in the walker itself. The turn that is measured is the one that was
chosen, plus Gaussian noise. The habits stand for the effort of turning, which no behaviour states.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp

from taskgaze.arrays import Array
from taskgaze.errors import InputError
from taskgaze.experiments.rewards.choices import BEHAVIOURS, DISCOUNTS, TURNS_RAD, Choices
from taskgaze.geometry.angles import wrap

MIN_STRIDES = 20
_HORIZONS = -np.log1p(-np.array(DISCOUNTS))  # values are smooth in this, the log of the horizon
_BLEND = CubicSpline(_HORIZONS, np.eye(len(DISCOUNTS)))
_SIZES = abs(np.arange(len(TURNS_RAD)) - len(TURNS_RAD) // 2)
_PARTS = [len(BEHAVIOURS), 2 * len(BEHAVIOURS), -1]  # log weights, horizons, habits, log noise
_LAPSE = 1e-3  # a turn that nothing explains, such as turning back


@dataclass(frozen=True)
class Rewards:
    """A fitted walker. A behaviour that had nothing to steer by is left out of the mappings.

    Attributes:
        weights: How far a unit of each behaviour's value raises the log-odds of a turn.
        discounts: Of each behaviour's reward, a stride.
        parameters: All that was fitted, for predictions.
    """

    weights: Mapping[str, float]
    discounts: Mapping[str, float]
    parameters: Array

    @property
    def importances(self) -> dict[str, float]:
        """The weights scaled to a mean of 1. Only their ratios steer a walker."""
        mean = sum(self.weights.values()) / len(self.weights)
        return {name: weight / mean for name, weight in self.weights.items()}

    def heading_errors_rad(self, choices: Choices) -> Array:
        """Return how far each stride's direction lay from the one expected."""
        expected_rad = np.exp(_log_chances(self.parameters, choices.q)[0]) @ TURNS_RAD
        errors_rad: Array = abs(wrap(choices.turns_rad - expected_rad))
        return errors_rad


def fit_rewards(choices: Choices) -> Rewards:
    """Maximise the likelihood."""
    if len(choices.turns_rad) < MIN_STRIDES:
        raise InputError(
            f"The walks have {len(choices.turns_rad)} strides; give {MIN_STRIDES} or more."
        )
    present = [index for index, q in enumerate(choices.q) if q.any()]
    if not present:
        raise InputError("The walks pass no litter, obstacle or path, so they show no rewards.")
    count, sizes = len(BEHAVIOURS), np.unique(_SIZES)
    start = np.concatenate([np.ones(count), np.full(count, _HORIZONS[2]), -sizes, [-2.0]])
    bounds = [(-7, 9)] * count + [_HORIZONS[[0, -1]]] * count + [(None, None)] * len(sizes)
    best = minimize(surprise, start, (choices,), "L-BFGS-B", jac=True, bounds=[*bounds, (-4, 0)]).x
    log_weights, horizons, *_ = np.split(best, _PARTS)
    return Rewards(
        {BEHAVIOURS[index]: float(np.exp(log_weights[index])) for index in present},
        {BEHAVIOURS[index]: float(-np.expm1(-horizons[index])) for index in present},
        best,
    )


def surprise(parameters: Array, choices: Choices) -> tuple[float, Array]:
    """Return the negative log-likelihood, and its gradient."""
    log_weights, horizons, _, (log_noise,) = np.split(parameters, _PARTS)
    log_chances, weighted = _log_chances(parameters, choices.q)
    misses = ((choices.turns_rad[:, None] - TURNS_RAD) / np.exp(log_noise)) ** 2
    joint = log_chances - misses / 2 - log_noise
    each = np.logaddexp(logsumexp(joint, axis=1, keepdims=True), np.log(_LAPSE))
    chosen = np.exp(joint - each)
    by_score = chosen - np.exp(log_chances) * chosen.sum(axis=1, keepdims=True)
    by_table = np.tensordot(choices.q, by_score, 2)
    gradient = [
        np.tensordot(weighted, by_score, 2),
        np.exp(log_weights) * (_BLEND(horizons, 1) * by_table).sum(axis=1),
        np.bincount(_SIZES, by_score.sum(axis=0)),
        [(chosen * (misses - 1)).sum()],
    ]
    return -float(each.sum()), -np.concatenate(gradient).astype(float)


def _log_chances(parameters: Array, q: Array) -> tuple[Array, Array]:
    """Return each turn's log chance at each stride, and each behaviour's weighted values."""
    log_weights, horizons, habits, _ = np.split(parameters, _PARTS)
    weighted = np.einsum("bd,bdst->bst", np.exp(log_weights)[:, None] * _BLEND(horizons), q)
    return log_softmax(weighted.sum(axis=0) + habits[_SIZES], axis=1), weighted
