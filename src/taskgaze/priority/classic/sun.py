"""Saliency using natural statistics (Zhang, Tong, Marks, Shan and Cottrell 2008)."""

from math import sqrt

import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.fitted import FittedSettings, load_fitted
from taskgaze.priority.grids import Map, blur
from taskgaze.priority.protocols import Target
from taskgaze.priority.pyramids import finest_level
from taskgaze.threads import one_blas_thread

_SDS_CELLS = tuple(sigma_px / 4 / sqrt(2) for sigma_px in (4, 8, 16, 32))


class Sun:
    """The self-information of twelve difference-of-Gaussian responses, among past photographs.

    Each follows a generalised Gaussian, so −log p = Σ |f / scale| ^ shape + a constant. The rest
    of the image plays no part, so an item does not stand out by being the odd one.
    """

    Settings = FittedSettings

    def __init__(self, settings: FittedSettings, target: Target) -> None:
        fitted = load_fitted(settings.weights, "sun")
        self._scales, self._shapes = (fitted[key][:, None, None] for key in ("scales", "shapes"))

    @one_blas_thread()
    def evidence(self, rgb: Image) -> Map:
        sizes = np.maximum(np.abs(responses(rgb)) - 1e-5, 0)  # less is rounding error
        return blur(((sizes / self._scales) ** self._shapes).sum(axis=0, dtype=np.float32), 3.0)


def responses(rgb: Image) -> Map:
    """Return (12, rows, columns) responses: intensity and two opponent colours, at four scales."""
    red, green, blue = finest_level(rgb)
    yellow = (red + green) / 2 + np.minimum(red, green) / 2
    channels = np.array([red + green + blue, red - green, blue - yellow])
    return np.concatenate([blur(channels, sd) - blur(channels, 1.6 * sd) for sd in _SDS_CELLS])
