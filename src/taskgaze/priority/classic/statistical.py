"""Saliency as rarity within the image (Torralba, Oliva, Castelhano and Henderson 2006)."""

from math import lgamma, log
from typing import cast

import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map, low_pass
from taskgaze.priority.protocols import Target
from taskgaze.priority.pyramids import finest_level
from taskgaze.priority.steerable import band_amplitudes
from taskgaze.settings import Settings
from taskgaze.threads import one_blas_thread

EXPONENT = 0.025  # as Ehinger, Hidalgo-Sotelo, Torralba and Oliva (2009) set it

_SHAPES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


class Statistical:
    """p(features) to the power −0.025, under one power-exponential fitted to this image."""

    def __init__(self, settings: Settings, target: Target) -> None:
        pass

    def evidence(self, rgb: Image) -> Map:
        return rarity(finest_level(rgb))


@one_blas_thread()
def rarity(planes: Map) -> Map:
    """Return the map for red, green and blue planes, from 6 orientations and 4 scales of each."""
    features = np.concatenate([band_amplitudes(plane, 4, 6) for plane in planes])
    features = features.reshape(len(features), -1)
    features -= features.mean(axis=1, keepdims=True)
    covariance = (features @ features.T / features.shape[1]).astype(float)
    variances, axes = np.linalg.eigh(covariance)
    kept = variances > 1e-8  # a grey image has a third as many directions, a blank one none
    if not kept.any():
        return np.zeros(planes.shape[1:], np.float32)
    whitened = (axes[:, kept] / np.sqrt(variances[kept])).T.astype(np.float32) @ features
    information = _information((whitened**2).sum(axis=0) + 1e-6, int(kept.sum()))
    saliency = np.exp(EXPONENT * (information - information.max()))
    return low_pass(saliency.reshape(planes.shape[1:]), cycles_per_image=8)


def _information(squared_distances: Map, dimensions: int) -> Map:
    """Return −log p plus a constant, with the shape and scale of greatest likelihood."""

    def log_likelihood(shape: float) -> float:
        half = dimensions / (2 * shape)
        scale = float((squared_distances**shape).mean()) / half
        return log(shape) - lgamma(half) - half * (log(scale) + 1)

    shape = max(_SHAPES, key=log_likelihood)
    powers = squared_distances**shape
    return cast(Map, powers * (dimensions / (2 * shape) / float(powers.mean())))
