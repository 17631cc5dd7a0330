"""Attention based on information maximisation (Bruce and Tsotsos 2005)."""

from typing import cast

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from taskgaze.arrays import Image
from taskgaze.priority.fitted import FittedSettings, load_fitted
from taskgaze.priority.grids import Map, blur, gaussian_matrix
from taskgaze.priority.protocols import Target
from taskgaze.priority.pyramids import finest_level
from taskgaze.threads import one_blas_thread

PATCH_CELLS = 7
_BINS = 128


class Aim:
    """The self-information of each patch, among all the patches of the same image.

    Patches are taken apart into independent components, learned from photographs, so that their
    joint likelihood is a product of one-dimensional densities.
    """

    Settings = FittedSettings

    def __init__(self, settings: FittedSettings, target: Target) -> None:
        self._unmixing = load_fitted(settings.weights, "aim")["unmixing"]

    @one_blas_thread()
    def evidence(self, rgb: Image) -> Map:
        planes = finest_level(rgb)
        information = np.zeros(planes[0].size, np.float32)
        for coefficients in self._unmixing @ patches(planes):
            low, span = coefficients.min(), max(float(np.ptp(coefficients)), 0.1)
            bins = ((coefficients - low) * ((_BINS - 1) / span) + 0.5).astype(np.intp)
            density = gaussian_matrix(_BINS, 1.0) @ np.bincount(bins, minlength=_BINS) / len(bins)
            information -= np.log(density + 1e-12).astype(np.float32)[bins]
        return blur((information - information.min()).reshape(planes.shape[1:]), 4.0)


def patches(planes: Map) -> Map:
    """Return the colour patch round every cell, as a column of 3 × 7 × 7 values."""
    margin = (PATCH_CELLS // 2,) * 2
    padded = np.pad(planes, ((0, 0), margin, margin), "reflect")
    shifted = sliding_window_view(padded, planes.shape[1:], axis=(1, 2))
    return cast(Map, shifted.reshape(3 * PATCH_CELLS**2, -1))
