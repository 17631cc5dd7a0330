"""Learning a category from a few pictures of it, for each model that needs one."""

from collections.abc import Sequence

import cv2
import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map, grid_of, resize
from taskgaze.search.category import Category
from taskgaze.search.deep import resnet
from taskgaze.search.deep.ccf import consistent_features
from taskgaze.search.deep.ivsn import prototype_of
from taskgaze.search.filter_bank import pooled_energies
from taskgaze.search.loop import LoopSearcher

_OBJECT_PIXELS = 56 * 56  # the size at which objects are expected, in a scene of the working size
_PROTOTYPE_PIXELS = 96 * 96
_PASTES, _WINDOW_PX, _NEGATIVES = 240, 160, 6000
_RIDGE = 0.05
_BLURS_PX = (0.5, 8.0)  # the retina's, from the fovea to the far periphery


def learn_category(
    name: str,
    exemplars: Sequence[Image],
    scenes: Sequence[Image],
    network: resnet.Classifier,
    rng: np.random.Generator,
) -> Category:
    """Learn from pictures that the object fills, against scenes of the kind it is sought in."""
    shape = np.median([grid_of(each.shape, _OBJECT_PIXELS) for each in exemplars], axis=0)
    alike = [resize(each, tuple(shape.astype(int).tolist())) for each in exemplars]
    enlarged = [resize(each, grid_of(each.shape, _PROTOTYPE_PIXELS)) for each in exemplars]
    return Category(
        name,
        boundary=_boundary(exemplars, scenes, rng),
        prototype=np.mean([prototype_of(network, each) for each in enlarged], axis=0),
        consistent=consistent_features(network, exemplars),
        picture=np.mean(alike, axis=0).round().astype(np.uint8),
    )


def _boundary(exemplars: Sequence[Image], scenes: Sequence[Image], rng: np.random.Generator) -> Map:
    """Return Fisher's discriminant, which is −1 for the usual place and 1 for the usual object."""
    working = [resize(each, grid_of(each.shape, LoopSearcher.working_pixels)) for each in scenes]
    places = np.vstack(
        [
            rng.permutation(np.concatenate(pooled_energies(_as_seen(each, rng)).T))[
                : _NEGATIVES // len(scenes) + 1
            ]
            for each in working
        ]
    )
    objects = np.array(
        [
            _pasted(exemplars[n % len(exemplars)], working[n % len(working)], rng)
            for n in range(_PASTES)
        ]
    )
    spread = (np.cov(places.T) + np.cov(objects.T)) / 2
    spread += (_RIDGE * spread.diagonal().mean() + 1e-9) * np.eye(len(spread))
    low, high = places.mean(axis=0), objects.mean(axis=0)
    weights = np.linalg.solve(spread, high - low)
    weights *= 2 / (weights @ (high - low) + 1e-12)
    return np.append(weights, -weights @ (high + low) / 2).astype(np.float32)


def _pasted(exemplar: Image, scene: Image, rng: np.random.Generator) -> Map:
    """Return the features at an exemplar's centre, at any size and anywhere in a scene."""
    top, left = (int(rng.integers(max(side - _WINDOW_PX, 1))) for side in scene.shape[:2])
    window = resize(scene[top:, left:][:_WINDOW_PX, :_WINDOW_PX], (_WINDOW_PX, _WINDOW_PX)).copy()
    shape = np.minimum(grid_of(exemplar.shape, _OBJECT_PIXELS * rng.uniform(0.6, 1.7)), _WINDOW_PX)
    (rows, columns), (top, left) = shape.tolist(), ((_WINDOW_PX - shape) // 2).tolist()
    window[top:, left:][:rows, :columns] = resize(exemplar, (rows, columns))
    energies = pooled_energies(_as_seen(window, rng))
    return energies[:, energies.shape[1] // 2, energies.shape[2] // 2]


def _as_seen(rgb: Image, rng: np.random.Generator) -> Image:
    """Blur it as at any eccentricity, or the boundary would only tell sharp from blurred."""
    either_way = np.ascontiguousarray(rgb[:, :: rng.choice([1, -1])])
    return np.asarray(cv2.GaussianBlur(either_way, (0, 0), rng.uniform(*_BLURS_PX)), np.uint8)
