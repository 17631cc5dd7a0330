"""A linear classifier of fixated places (Judd, Ehinger, Durand and Torralba 2009)."""

from typing import cast

import cv2
import numpy as np
from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.priority.classic.itti_koch import conspicuity
from taskgaze.priority.classic.statistical import rarity
from taskgaze.priority.filters import early_features, intensity
from taskgaze.priority.fitted import FittedSettings, load_fitted
from taskgaze.priority.grids import Map, blur, cell_centres, resize
from taskgaze.priority.protocols import Target
from taskgaze.priority.pyramids import finest_level, rescale
from taskgaze.priority.steerable import band_amplitudes
from taskgaze.threads import one_blas_thread

OBJECTS = ("human face", "person", "car")


class JuddSettings(FittedSettings):
    """What `judd` takes."""

    objects: bool = Field(
        False, description="Add faces, people and cars, found by OWL-ViT; needs `learned`'s extra."
    )


class Judd:
    """Low-level, horizon, centre and object features, weighted by a support vector machine."""

    Settings = JuddSettings

    def __init__(self, settings: JuddSettings, target: Target) -> None:
        self._objects = settings.objects
        fitted = load_fitted(settings.weights, "judd-objects" if settings.objects else "judd")
        self._weights = fitted["weights"]

    @one_blas_thread()
    def evidence(self, rgb: Image) -> Map:
        score = np.tensordot(self._weights, features(rgb, self._objects), axes=1)
        return cast(Map, score - score.min())


def features(rgb: Image, objects: bool) -> Map:
    """Return the stack of feature maps, each with a mean of 0 and a variance of at most 1."""
    planes = finest_level(rgb)
    grid = (planes.shape[1] // 2, planes.shape[2] // 2)
    bands = band_amplitudes(intensity(planes), scales=3, orientations=4)
    across, down = cell_centres(grid[1]) - 0.5, cell_centres(grid[0])[:, None] - 0.5
    saliency = rarity(planes)
    stacks = [
        bands,
        saliency[None] / max(float(saliency.max()), 1e-12),
        conspicuity(early_features(planes)),
        planes,
        _colour_information(resize(rgb, grid)),
        _horizon(bands)[None],
        np.hypot(across, down)[None],
    ]
    maps = blur(np.concatenate([rescale(stack, grid) for stack in stacks]), 1.5)
    maps -= maps.mean(axis=(1, 2), keepdims=True)
    maps /= np.maximum(maps.std(axis=(1, 2), keepdims=True), 1e-3)
    if objects:
        from taskgaze.priority.learned.detector import load_detector

        found = load_detector().detect(rgb, OBJECTS)
        covers = [found.highest(np.sqrt(chances), grid) for chances in found.chances]
        maps = np.concatenate([maps, blur(np.array(covers), 1.5)])
    return maps


def _colour_information(rgb: Image) -> Map:
    """Return −log p of each channel's value, and of the whole colour at five median scales."""
    codes = [rgb[..., channel] // 8 for channel in range(3)]
    codes += [cv2.medianBlur(rgb, side) // 32 @ np.array([64, 8, 1]) for side in (1, 3, 5, 9, 17)]
    return -np.log(np.array([np.bincount(c.ravel())[c] / c.size for c in codes], np.float32))


def _horizon(bands: Map) -> Map:
    """Return a stripe at the height where horizontal edges most outweigh vertical ones."""
    excess = (bands[2::4] - bands[::4]).mean(axis=(0, 2))
    heights = cell_centres(len(excess))
    weights = np.maximum(excess, 0) ** 2 + 1e-12
    stripe = np.exp(-0.5 * ((heights - np.average(heights, weights=weights)) / 0.2) ** 2)
    return cast(Map, stripe[:, None].repeat(bands.shape[2], axis=1))
