"""The cost of uncertainty: equation 2 of Ballard and Hayhoe (2009).

    loss = E[max_a (Q(s, a) + rest(a))] − max_a (E[Q(s, a)] + rest(a))

The expectation is over one thing's state s, and `rest` is the expected value of all else.
"""

import numpy as np

from taskgaze.arrays import Array
from taskgaze.beliefs.quadrature import WEIGHTS
from taskgaze.jit import compiled

# Equation 2 is often exactly 0 for every behaviour. Such ties go to the least certain values.
_TIE_BREAK = 1e-6
_NEGLIGIBLE = 1e-6


@compiled
def weighted_sum(q: Array, weights: Array) -> Array:
    """Return Σ w q over the rows of (k, actions) values."""
    sums = np.empty(q.shape[1])
    for action in range(len(sums)):
        total = 0.0
        for k in range(len(q)):
            total += weights[k] * q[k, action]
        sums[action] = total
    return sums


@compiled
def weighted_squares(q: Array, weights: Array) -> Array:
    """Return Σ w q qᵀ over the rows of (k, actions) values."""
    sums = np.empty((q.shape[1], q.shape[1]))
    for a in range(len(sums)):
        for b in range(a + 1):
            total = 0.0
            for k in range(len(q)):
                total += weights[k] * q[k, a] * q[k, b]
            sums[a, b] = sums[b, a] = total
    return sums


@compiled
def expected_values(q: Array) -> Array:
    """Return the mean over a Gaussian of the (k, actions) values at its quadrature points."""
    return weighted_sum(q, WEIGHTS)


@compiled
def gaussian_covariance(q: Array, p_real: float) -> Array:
    """Return the covariance of those values, for a thing that is worth nothing if not real."""
    mean = p_real * expected_values(q)
    return p_real * weighted_squares(q, WEIGHTS) - np.outer(mean, mean)


@compiled
def regret(q: Array, k: int, scale: float, own_mean: Array, total: Array, chosen: int) -> float:
    """Return what is lost by taking `chosen` if a thing's values turn out to be `scale` × `q[k]`.

    `total` is everything's expected value, of which `own_mean` is this thing's share.
    """
    best = highest = -np.inf
    lowest = np.inf
    for action in range(len(total)):
        surprise = scale * q[k, action] - own_mean[action]
        best = max(best, total[action] + surprise)
        lowest, highest = min(lowest, surprise), max(highest, surprise)
    taken: float = total[chosen] + (scale * q[k, chosen] - own_mean[chosen])
    return best - taken + _TIE_BREAK * (highest - lowest)


@compiled
def gaussian_loss(q: Array, p_real: float, total: Array) -> float:
    """Return equation 2 for a thing with the values `q` at its quadrature points, if it is real."""
    own_mean, chosen = p_real * expected_values(q), int(total.argmax())
    loss = (1 - p_real) * regret(q, 0, 0.0, own_mean, total, chosen)
    for k in range(len(q)):
        loss += p_real * WEIGHTS[k] * regret(q, k, 1.0, own_mean, total, chosen)
    return loss


@compiled
def poisson_loss(q: Array, counts: Array, total: Array) -> Array:
    """Return equation 2 for each of many cells, which hold an object with a small chance."""
    losses, nothing, chosen = np.zeros(len(q)), np.zeros(len(total)), int(total.argmax())
    for cell, count in enumerate(counts):
        if count > _NEGLIGIBLE:
            losses[cell] = count * regret(q, cell, 1 - count, nothing, total, chosen)
    return losses
