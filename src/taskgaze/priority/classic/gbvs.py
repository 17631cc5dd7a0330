"""Graph-based visual saliency (Harel, Koch and Perona 2006).

Both of its Markov chains are reversible, so each equilibrium has a closed form and nothing is
iterated.
"""

from functools import lru_cache
from typing import cast

import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.filters import broad_colours, dominant_orientations, intensity
from taskgaze.priority.grids import Map, Shape, blur, grid_of
from taskgaze.priority.protocols import Target
from taskgaze.priority.pyramids import finest_level, pyramid, rescale
from taskgaze.settings import Settings
from taskgaze.threads import one_blas_thread

ACTIVATION_REACH, CONCENTRATION_REACH = 0.15, 0.06  # as shares of the map's longer side


class GraphBased:
    """Mass gathers at the nodes that are unlike their neighbours, and then at the fullest."""

    def __init__(self, settings: Settings, target: Target) -> None:
        pass

    @one_blas_thread()
    def evidence(self, rgb: Image) -> Map:
        planes, grid = finest_level(rgb), grid_of(rgb.shape, 32 * 24)
        levels = pyramid(intensity(planes))
        channels = (
            (rescale(intensity(planes)[None], grid), 0.1),
            (rescale(broad_colours(planes), grid), 0.1),
            (
                np.concatenate([rescale(dominant_orientations(levels[n]), grid) for n in (2, 3)]),
                0.02,
            ),
        )
        total = np.zeros(grid, np.float32)
        for features, floor in channels:  # the floor keeps the ratio of two zeros finite
            mass = sum(concentrate(activate(feature + floor)) for feature in features)
            total += mass / max(float(np.sum(mass)), 1e-3)
        return blur(total, 0.02 * max(grid))


def activate(feature: Map) -> Map:
    """Return the equilibrium, up to scale, when an edge weighs |log(Mi / Mj)| × nearness.

    The weights are symmetric, so the time spent at a node is in proportion to their sum.
    """
    levels = np.log(feature).ravel()
    if np.ptp(levels) < 1e-4:  # only rounding errors
        return np.zeros_like(feature)
    unlike = np.abs(levels[:, None] - levels)
    degree = np.einsum("ij,ij->i", unlike, nearness(feature.shape, ACTIVATION_REACH))
    return cast(Map, degree.reshape(feature.shape))


def concentrate(activation: Map) -> Map:
    """Return the equilibrium when the edge into node j weighs Aj × nearness.

    It is Ai × Σj Aj × nearness. A map with any real contrast is scaled to a mass of 1.
    """
    near = nearness(activation.shape, CONCENTRATION_REACH) @ activation.ravel()
    mass = activation * near.reshape(activation.shape)
    return cast(Map, mass / max(float(mass.sum()), activation.size))


@lru_cache(maxsize=8)
def nearness(grid: Shape, reach: float) -> Map:
    """Return exp(−d² / 2σ²) between every two nodes."""
    nodes = np.indices(grid).reshape(2, -1).T
    squared = ((nodes[:, None] - nodes) ** 2).sum(axis=-1) / (2 * (reach * max(grid)) ** 2)
    return cast(Map, np.exp(-np.minimum(squared, 30)).astype(np.float32))
