"""Fitting Judd's linear support vector machine."""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize

from taskgaze.arrays import Array
from taskgaze.experiments.fixations.stimuli import Stimulus
from taskgaze.priority import read_image
from taskgaze.priority.classic.judd import features
from taskgaze.priority.fitted import Arrays

MOST_IMAGES = 120  # a few dozen weights need no more

_SAMPLES_A_CLASS = 60


def fit_judd(stimuli: Iterable[Stimulus], objects: bool, rng: np.random.Generator) -> Arrays:
    """Tell the most fixated 20% of each image from the least fixated 70%, as the paper does."""
    signed = []
    for stimulus in stimuli:
        maps = features(read_image(stimulus.image), objects)
        people = stimulus.fixation_map(stimulus.places, (maps.shape[1], maps.shape[2]))
        cells = np.vstack([maps.reshape(len(maps), -1), np.ones(people.size)]).T
        ranked = cells[np.argsort(people, axis=None)]
        signed.append(rng.choice(ranked[int(0.8 * len(ranked)) :], _SAMPLES_A_CLASS))
        signed.append(-rng.choice(ranked[: int(0.7 * len(ranked))], _SAMPLES_A_CLASS))
    samples = np.concatenate(signed)

    def squared_hinge(weights: Array) -> tuple[float, Array]:
        shortfall = np.maximum(1 - samples @ weights, 0)
        return shortfall @ shortfall + weights @ weights / 2, weights - 2 * shortfall @ samples

    best = minimize(squared_hinge, np.zeros(samples.shape[1]), jac=True, method="L-BFGS-B")
    return {"weights": best.x[:-1].astype(np.float32)}
