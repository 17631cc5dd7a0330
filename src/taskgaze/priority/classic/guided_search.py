"""Guided search: the target sets the gain of each feature map.

The channels are categories, as in Wolfe (1994). A template's gains are those of Navalpakkam and
Itti (2007): each map's response to the target, over its response to the rest of the scene.
"""

from typing import cast

import numpy as np

from taskgaze.arrays import Image
from taskgaze.errors import InputError, suggest
from taskgaze.priority.filters import broad_colours, dominant_orientations, intensity
from taskgaze.priority.grids import Map, blur, resize
from taskgaze.priority.protocols import Target
from taskgaze.priority.pyramids import centre_surround, finest_level, pyramid
from taskgaze.settings import Settings
from taskgaze.threads import one_blas_thread

CHANNELS = (
    *("bright", "red", "green", "blue", "yellow"),
    *("horizontal", "right-tilted", "vertical", "left-tilted", "dark"),
)
_FAINTEST = np.array([0.02, *[0.1] * 4, *[0.005] * 4, 0.02], np.float32)[:, None, None, None]


class GuidedSearch:
    """A weighted sum of feature maps, for a template or for words such as 'red vertical'."""

    targets = ("text", "template")

    def __init__(self, settings: Settings, target: Target) -> None:
        self._template = target.template
        words = (target.text or "").lower().replace(",", " ").split()
        if unknown := [word for word in words if word not in CHANNELS]:
            raise InputError(
                f"guided-search knows features, not '{unknown[0]}'. "
                f"{suggest(unknown[0], CHANNELS)} For an object, give a template or use 'learned'."
            )
        self._named = np.array([[channel in words] for channel in CHANNELS], np.float32)

    @one_blas_thread()
    def evidence(self, rgb: Image) -> Map:
        planes = finest_level(rgb)
        maps = _feature_maps(planes)
        heights = np.maximum(maps.max(axis=(2, 3), keepdims=True), _FAINTEST)
        gains = self._named
        if self._template is not None:
            signal = _response(self._template, rgb.shape, planes.shape[1:])
            noise = maps.mean(axis=(2, 3)) + _FAINTEST[..., 0, 0] / 10
            gains = np.divide(signal, noise, dtype=np.float32)
            gains *= gains.mean(axis=1, keepdims=True)  # within a channel, then between channels
        return blur((gains[..., None, None] * maps / heights).sum(axis=(0, 1)), 0.7)


def _feature_maps(planes: Map) -> Map:
    """Return (channels, 6, rows, columns) contrasts, in the order of `CHANNELS`."""
    levels = pyramid(np.concatenate([intensity(planes)[None], broad_colours(planes)]))
    for level, maps in levels.items():
        levels[level] = np.concatenate([maps, dominant_orientations(maps[0])])
    return centre_surround(levels, signed=9)[: len(CHANNELS)]


def _response(template: Image, shape: tuple[int, ...], grid: tuple[int, ...]) -> Map:
    """Return each map's mean over the template, shown alone on the colour of its own border."""
    rows, columns = (max(round(template.shape[i] * grid[i] / shape[i]), 1) for i in (0, 1))
    patch = resize(template, (rows, columns))
    border = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
    canvas, inside = np.empty((*grid, 3), np.float32), np.zeros(grid, np.float32)
    canvas[:] = np.median(border, axis=0)
    top, left = (grid[0] - rows) // 2, (grid[1] - columns) // 2
    window = np.s_[top : top + rows, left : left + columns]
    canvas[window], inside[window] = patch, 1
    maps = _feature_maps(np.ascontiguousarray(canvas.transpose(2, 0, 1) / 255))
    weights = resize(inside, maps.shape[2:])
    return cast(Map, (maps * weights).sum(axis=(2, 3)) / weights.sum())
