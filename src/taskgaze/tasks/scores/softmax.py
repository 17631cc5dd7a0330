"""Fitting a choice among steps by penalised maximum likelihood."""

import numpy as np

from taskgaze.arrays import Array, Indices

MAX_CELLS = 100_000  # rows × steps in one fit; neighbouring rows say much the same


def stride_for(rows: int, steps: int) -> int:
    """Return how far apart the rows that go into a fit are taken."""
    return -(-rows * steps // MAX_CELLS)


def count_stretches(steps: Indices) -> int:
    """Return how many independent examples some rows amount to: one for each stretch of a step."""
    return int(np.count_nonzero(np.diff(steps))) + 1


def log_chances(logits: Array) -> Array:
    """Normalise each row."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    logs: Array = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return logs


def fit_softmax(
    own: Array, common: Array, chosen: Indices, worth: float
) -> tuple[Array, Array, float]:
    """Fit the logits `own @ weights + common @ mixing`, under unit Gaussian priors.

    Args:
        own: The (rows, steps, f) features of each step.
        common: The (rows, c) features of each row, which every step weighs in its own way.
        chosen: Each row's true step.
        worth: How many independent examples the rows amount to.

    Returns:
        The (f,) weights, the (c, steps) mixing, and the cost that they reach.
    """
    from scipy.optimize import minimize  # slow to import, and only fitting needs it

    rows, steps, width = own.shape
    flat, truth = own.reshape(-1, width), (np.arange(rows), chosen)

    def cost(packed: Array) -> tuple[float, Array]:
        mixing = packed[width:].reshape(-1, steps)
        logs = log_chances((flat @ packed[:width]).reshape(rows, steps) + common @ mixing)
        errors = np.exp(logs)
        errors[truth] -= 1
        slope = np.append(errors.ravel() @ flat, common.T @ errors)
        penalty = float(packed @ packed) / (2 * worth)
        return penalty - logs[truth].mean(), packed / worth + slope / rows

    start = np.zeros(width + common.shape[1] * steps)
    best = minimize(cost, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-5})
    return best.x[:width], best.x[width:].reshape(-1, steps), float(best.fun)
