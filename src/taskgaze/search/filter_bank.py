"""Rao and Ballard's iconic features: Gaussian derivatives of intensity and opponent colour."""

from functools import lru_cache
from typing import cast

import cv2
import numpy as np
from numpy.polynomial.hermite_e import hermeval

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map, blur, resize
from taskgaze.threads import one_blas_thread

SCALES, CHANNELS = 3, 3
_ORDERS = [(across, total - across) for total in range(4) for across in range(total + 1)]
A_SCALE = CHANNELS * len(_ORDERS)  # features at each scale
_OPPONENTS = np.array([[1, 1, 1], [1.5, -1.5, 0], [-0.75, -0.75, 1.5]], np.float32) / (3 * 255)
_MEAN_WEIGHT = 0.25  # of order 0, which would otherwise drown the derivatives
_TEMPLATE_SDS = 5.0  # a template spans this many of the coarsest filter's standard deviations


def coarsest_sd(template: Image) -> float:
    """Return the widest filter that a template fills, in cells of two pixels."""
    return float(np.clip(min(template.shape[:2]) / 2 / _TEMPLATE_SDS, 2.0, 10.0))


@one_blas_thread()
def responses(rgb: Image, sd_cells: float) -> Map:
    """Return (features, rows, columns) at half the image's size, the coarsest scale first."""
    half = resize(rgb, ((rgb.shape[0] + 1) // 2, (rgb.shape[1] + 1) // 2))
    planes = np.tensordot(_OPPONENTS, half, axes=(1, 2))
    planes[0] -= 0.5
    found = np.empty((SCALES, CHANNELS, len(_ORDERS), *half.shape[:2]), np.float32)
    for scale, channel, order in np.ndindex(found.shape[:3]):
        across, down = (_derivative(max(sd_cells / 2**scale, 0.8), n) for n in _ORDERS[order])
        out = found[scale, channel, order]
        cv2.sepFilter2D(planes[channel], -1, across, down, out, borderType=cv2.BORDER_REFLECT)
    found[:, :, 0] *= _MEAN_WEIGHT
    return found.reshape(-1, *half.shape[:2])


def icon(template: Image) -> Map:
    """Return the responses at a template's centre."""
    found = responses(template, coarsest_sd(template))
    return found[:, found.shape[1] // 2, found.shape[2] // 2]


@one_blas_thread()
def similarity(found: Map, sought: Map) -> Map:
    """Return the cosine, from −1 to 1, between each place's responses and an icon."""
    lengths = np.sqrt(np.einsum("frc,frc->rc", found, found)) * np.linalg.norm(sought)
    return cast(Map, np.tensordot(sought, found, axes=1) / (lengths + np.float32(1e-5)))


@one_blas_thread()
def pooled_energies(rgb: Image) -> Map:
    """Return features that tolerate shifts: each response's size, near a place and around it."""
    sizes = np.abs(responses(rgb, 3.2))
    grid = (max(sizes.shape[1] // 4, 1), max(sizes.shape[2] // 4, 1))
    coarse = np.array([resize(each, grid) for each in sizes])
    return cast(Map, np.sqrt(np.concatenate([blur(coarse, sd_cells) for sd_cells in (1.0, 3.0)])))


@lru_cache(maxsize=64)
def _derivative(sd: float, order: int) -> Map:
    """Return a kernel whose absolute values sum to 1, and whose sum is 0 above order 0."""
    places = np.arange(-(reach := round(2.5 * sd) + 1), reach + 1) / sd
    envelope = np.exp(-(places**2) / 2)
    kernel = hermeval(places, [0] * order + [1]) * envelope
    if order:
        kernel -= envelope * kernel.sum() / envelope.sum()
    return cast(Map, (kernel / np.abs(kernel).sum()).astype(np.float32))
