"""Turning scores of any scale into evidence: margins, logits, chances or votes."""

from dataclasses import dataclass

import numpy as np

from taskgaze.arrays import Array, Indices
from taskgaze.tasks.scores.softmax import count_stretches, fit_softmax, log_chances, stride_for

_KNOTS = 8


@dataclass(frozen=True)
class Calibration:
    """A step's logit is a curve of its score plus a curve of how far it trails the row's best.

    The curves bend at quantiles, so the scale does not matter. A second layer then learns which
    steps the classifier favours, and which it takes for others.

    Attributes:
        knots: (2, knots) where the two curves bend.
        heights: (2, knots) their values there.
        mixing: (steps + 1, steps) added to the logits, from the first layer's chances and a 1.
        gain: Multiplies the first layer's logits.
        shares: Each step's share of the rows that were learned from.
    """

    knots: Array
    heights: Array
    mixing: Array
    gain: float
    shares: Array

    def evidence(self, scores: Array) -> Array:
        """Return (rows, steps) log-likelihood ratios. A row with no scores gives zeros."""
        curves = zip(_score_and_lag(scores), self.knots, self.heights, strict=True)
        first = np.sum([np.interp(*curve) for curve in curves], axis=0)
        logs = log_chances(self.gain * first + _chances_and_one(first) @ self.mixing)
        return np.where(np.isnan(scores).all(axis=1, keepdims=True), 0, logs - np.log(self.shares))


def calibrate(scores: Array, steps: Indices) -> Calibration:
    """Learn from (rows, steps) scores and the true steps. Each stretch of a step counts once."""
    count, worth = scores.shape[1], count_stretches(steps)
    shares = (np.bincount(steps, minlength=count) * worth / len(steps) + 1) / (worth + count)
    taken = np.flatnonzero(~np.isnan(scores).all(axis=1))
    if not len(taken):
        flat = np.zeros((2, _KNOTS))
        return Calibration(flat, flat, np.zeros((count + 1, count)), 0.0, shares)
    taken = taken[:: stride_for(len(taken), count)]
    inputs, chosen = _score_and_lag(scores[taken]), steps[taken]
    # Only the highest scores of a row tell steps apart, so the knots crowd towards the top.
    levels = np.append(1 - np.geomspace(1, 0.2 / count, _KNOTS - 1), 1.0)
    knots = np.array([np.quantile(each[np.isfinite(each)], levels) for each in inputs])
    ramps = [
        np.interp(each, at, rise)
        for each, at in zip(inputs, knots, strict=True)
        for rise in np.tri(_KNOTS).T
    ]
    own = np.stack(ramps, axis=-1)
    rises, _, _ = fit_softmax(own, np.empty((len(own), 0)), chosen, worth)
    first = own @ rises
    (gain,), mixing, _ = fit_softmax(first[..., None], _chances_and_one(first), chosen, worth)
    return Calibration(knots, rises.reshape(2, -1).cumsum(axis=1), mixing, gain, shares)


def _score_and_lag(scores: Array) -> tuple[Array, Array]:
    """A missing score counts as the lowest."""
    known = np.where(np.isnan(scores), -np.inf, scores)
    return known, known - np.nan_to_num(known.max(axis=1, keepdims=True))


def _chances_and_one(logits: Array) -> Array:
    return np.column_stack([np.exp(log_chances(logits)), np.ones(len(logits))])
