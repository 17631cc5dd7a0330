"""The cost of uncertainty: equation 2 of Ballard and Hayhoe (2009).

    loss = E[max_a (Q(s, a) + rest(a))] − max_a (E[Q(s, a)] + rest(a))

The expectation is over one thing's state s, and `rest` is the expected value of all else.
"""

import numpy as np

from taskgaze.arrays import Array
from taskgaze.beliefs.quadrature import WEIGHTS
from taskgaze.jit import compiled, summing

# Equation 2 is often exactly 0 for every behaviour. Such ties go to the least certain values.
_TIE_BREAK = 1e-6
_NEGLIGIBLE = 1e-6


@summing
def weighted_sum(q: Array, weights: Array) -> Array:
    """Return Σ w q over the rows of (k, actions) values."""
    sums = np.empty(q.shape[1])
    for action in range(len(sums)):
        total = 0.0
        for k in range(len(q)):
            total += weights[k] * q[k, action]
        sums[action] = total
    return sums


@summing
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
def regrets(q: Array, scales: Array, own_mean: Array, total: Array) -> Array:
    """Return what the chosen action loses if a thing's values turn out to be each scaled row of q.

    `total` is everything's expected value, of which `own_mean` is this thing's share.
    """
    chosen, lost, swing = total.argmax(), np.zeros(len(q)), np.zeros(len(q))
    for action, own in enumerate(q.T):
        rival = q.T[chosen]
        needed = total[chosen] - total[action] + own_mean[action] - own_mean[chosen]
        for k in range(len(own)):
            lost[k] = max(lost[k], scales[k] * (own[k] - rival[k]) - needed)
        for other in range(action):
            rival, usual = q.T[other], own_mean[action] - own_mean[other]
            for k in range(len(own)):
                swing[k] = max(swing[k], abs(scales[k] * (own[k] - rival[k]) - usual))
    return lost + _TIE_BREAK * swing


@compiled
def gaussian_loss(q: Array, p_real: float, total: Array) -> float:
    """Return equation 2 for a thing with the values `q` at its quadrature points, if it is real."""
    own_mean = p_real * expected_values(q)
    loss = p_real * (WEIGHTS * regrets(q, np.ones(len(q)), own_mean, total)).sum()
    if p_real < 1:
        loss += (1 - p_real) * regrets(q[:1], np.zeros(1), own_mean, total)[0]
    return float(loss)


@compiled
def poisson_loss(q: Array, counts: Array, total: Array) -> Array:
    """Return equation 2 for each of many cells, which hold an object with a small chance."""
    return (counts > _NEGLIGIBLE) * counts * regrets(q, 1 - counts, np.zeros(len(total)), total)
