"""Fitting the scene context of Ehinger's model, and its three exponents."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from taskgaze.arrays import Array
from taskgaze.errors import InputError
from taskgaze.experiments.fixations.metrics import Ranks
from taskgaze.experiments.fixations.stimuli import Stimulus
from taskgaze.priority import Map, read_image
from taskgaze.priority.classic.statistical import rarity
from taskgaze.priority.combined import ehinger
from taskgaze.priority.combined.context import GIST_LENGTH, gist, stripe
from taskgaze.priority.fitted import Arrays
from taskgaze.priority.grids import resize
from taskgaze.priority.pyramids import finest_level

LEAST_IMAGES = 20  # of one category, for it to have a context of its own

_CROPS, _FOLDS = 10, 5
_RIDGES = (0.1, 0.3, 1.0, 3.0, 10.0, 100.0)


def fit_ehinger(
    stimuli: Sequence[Stimulus], rng: np.random.Generator, advance: Callable[[], None]
) -> Arrays:
    """Fit a context for each common category, and then the exponents that give the best AUC."""
    if not all(each.text or each.template for each in stimuli):
        raise InputError("ehinger is a model of search; give data with a target, or add --target.")
    names = [(each.text or "").lower() for each in stimuli]
    categories = sorted({name for name in names if name and names.count(name) >= LEAST_IMAGES})
    contexts = [(ehinger.UNKNOWN_HEIGHT, ehinger.UNKNOWN_SD)] * len(stimuli)
    weights, sds = (
        np.zeros((len(categories), GIST_LENGTH + 1), np.float32),
        np.zeros(len(categories)),
    )
    for row, category in enumerate(categories):
        members = [index for index, name in enumerate(names) if name == category]
        weights[row], guesses, sds[row] = _fit_context([stimuli[i] for i in members], rng)
        for index, guess in zip(members, guesses, strict=True):
            contexts[index] = guess, sds[row]
    sources = []
    for stimulus, context in zip(stimuli, contexts, strict=True):
        sources.append(_log_sources(stimulus, *context))
        advance()

    def mean_auc(exponents: tuple[float, float, float]) -> float:
        maps = (np.tensordot(np.array(exponents, np.float32), each, axes=1) for each in sources)
        return sum(Ranks.of(m, s.places).auc_borji() for m, s in zip(maps, stimuli, strict=True))

    # Only the exponents' proportions change the order of the pixels.
    tried = [
        (a / 20, b / 20, (20 - a - b) / 20) for a, b in product(range(21), repeat=2) if a + b <= 20
    ]
    return {
        "exponents": np.array(max(tried, key=mean_auc)),
        "categories": np.array(categories, str),
        "gist_weights": weights[:, :-1],
        "offsets": weights[:, -1],
        "sds": sds,
    }


def target_height(stimulus: Stimulus) -> float:
    """Return the target's height, from 0 at the top; without its box, where searches ended."""
    if box := stimulus.target_box_px:
        return (box[1] + box[3] / 2) / stimulus.shape[0]
    ends_px = [trial.points_px[-1, 1] for trial in stimulus.trials if len(trial.points_px)]
    return float(np.clip(np.median(ends_px) / stimulus.shape[0], 0, 1))


def _fit_context(
    stimuli: Sequence[Stimulus], rng: np.random.Generator
) -> tuple[Array, Array, float]:
    """Return ridge weights and an offset, each image's cross-validated guess, and their error.

    Random crops move the target up and down, as in the paper; the first view is the whole image.
    """
    views, truths = [], []
    for stimulus in stimuli:
        rgb, (rows, columns) = read_image(stimulus.image), stimulus.shape
        for share in (1.0, *rng.uniform(0.6, 0.9, _CROPS)):
            tall, wide = max(int(share * rows), 1), max(int(share * columns), 1)
            top, left = rng.integers(rows - tall + 1), rng.integers(columns - wide + 1)
            views.append(gist(np.ascontiguousarray(rgb[top : top + tall, left : left + wide])))
            truths.append((target_height(stimulus) * rows - top) / tall)
    gists, heights = np.array(views, float), np.array(truths)
    folds = np.arange(len(gists)) // (_CROPS + 1) % _FOLDS

    def guesses(ridge: float) -> Array:
        guessed = np.empty(len(gists))
        for fold in range(_FOLDS):
            line = _ridge(gists[folds != fold], heights[folds != fold], ridge)
            guessed[folds == fold] = gists[folds == fold] @ line[:-1] + line[-1]
        return guessed[:: _CROPS + 1]

    by_ridge = {ridge: guesses(ridge) for ridge in _RIDGES}
    errors = {
        ridge: np.sqrt(np.mean((each - heights[:: _CROPS + 1]) ** 2))
        for ridge, each in by_ridge.items()
    }
    best = min(errors, key=errors.__getitem__)
    return _ridge(gists, heights, best), by_ridge[best], max(float(errors[best]), 0.05)


def _ridge(gists: Array, heights: Array, ridge: float) -> Array:
    centred = gists - gists.mean(axis=0)
    dual = np.linalg.solve(
        centred @ centred.T + ridge * np.eye(len(gists)), heights - heights.mean()
    )
    weights = centred.T @ dual
    return np.append(weights, heights.mean() - gists.mean(axis=0) @ weights)


def _log_sources(stimulus: Stimulus, height: float, sd: float) -> Map:
    rgb = read_image(stimulus.image)
    grid = ehinger.source_grid(rgb.shape)
    sources = (
        resize(rarity(finest_level(rgb)), grid),
        ehinger.target_features(rgb, stimulus.target()),
        stripe(height, sd, grid),
    )
    return np.array([ehinger.log_source(each) for each in sources])
