"""What AIM and SUN learn from photographs alone, with no fixations."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.stats import gennorm

from taskgaze.arrays import Array
from taskgaze.errors import InputError
from taskgaze.priority import Map, read_image
from taskgaze.priority.classic import aim, sun
from taskgaze.priority.fitted import Arrays
from taskgaze.priority.pyramids import finest_level

# These hold 96% of the variance. With more, shifts of a pixel among like items drown the odd one.
COMPONENTS = 9

_SAMPLES_AN_IMAGE = 200


def fit_aim(images: Iterable[Path], rng: np.random.Generator) -> Arrays:
    """Learn the independent components of colour patches."""
    samples = _sample((aim.patches(finest_level(read_image(each))) for each in images), rng)
    # A basis that is richer in red than in green, or in upright edges than in level ones, would
    # find the one among the other but not the reverse.
    patches = samples.reshape(3, aim.PATCH_CELLS, aim.PATCH_CELLS, -1)
    patches = np.concatenate([patches, patches.swapaxes(1, 2)], axis=-1)
    even = np.concatenate([patches, patches[[1, 0, 2]]], axis=-1).reshape(len(samples), -1)
    return {"unmixing": independent_components(even, COMPONENTS, rng).astype(np.float32)}


def fit_sun(images: Iterable[Path], rng: np.random.Generator) -> Arrays:
    """Fit a generalised Gaussian to the responses of each filter."""
    stacks = (sun.responses(read_image(each)) for each in images)
    samples = _sample((stack.reshape(len(stack), -1) for stack in stacks), rng)
    # Grey photographs and blank borders give exact zeros, which no density can explain.
    lively = [each[np.abs(each) > 1e-5] for each in samples]
    if min(map(len, lively)) < _SAMPLES_AN_IMAGE / 2:
        raise InputError("The images are grey or blank; give colour photographs.")
    fits = np.array([gennorm.fit(each, 0.6, floc=0, scale=np.abs(each).mean()) for each in lively])
    return {"shapes": fits[:, 0].astype(np.float32), "scales": fits[:, 2].astype(np.float32)}


def independent_components(samples: Array, count: int, rng: np.random.Generator) -> Array:
    """Return the matrix that unmixes columns of samples, by symmetric FastICA (Hyvärinen 1999)."""
    centred = samples - samples.mean(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(np.cov(centred))
    if variances[-count] < 1e-10:
        raise InputError("The images are too few or too plain; give more photographs.")
    whitening = (axes[:, -count:] / np.sqrt(variances[-count:])).T
    white, turn = (
        (whitening @ centred).astype(np.float32),
        np.linalg.qr(rng.normal(size=(count, count)))[0],
    )
    for _ in range(150):
        squashed = np.tanh(turn.astype(np.float32) @ white)
        step = squashed @ white.T / white.shape[1] - (1 - squashed**2).mean(axis=1)[:, None] * turn
        left, _, right = np.linalg.svd(step)
        turn = left @ right
    unmixing: Array = turn @ whitening
    return unmixing


def _sample(columns: Iterable[Map], rng: np.random.Generator) -> Array:
    picked = [each[:, rng.integers(each.shape[1], size=_SAMPLES_AN_IMAGE)] for each in columns]
    return np.concatenate(picked, axis=1).astype(float)
