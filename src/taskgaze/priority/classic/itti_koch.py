"""The saliency map of Itti, Koch and Niebur (1998), with flicker and motion for video."""

from typing import cast

import numpy as np
from pydantic import Field

from taskgaze.arrays import Array, Image
from taskgaze.priority import change
from taskgaze.priority.ego_motion import carry_over
from taskgaze.priority.filters import early_features, oriented_energy
from taskgaze.priority.grids import Map, blur
from taskgaze.priority.normalisation import border_fade, normalise
from taskgaze.priority.protocols import Target
from taskgaze.priority.pyramids import (
    FINEST,
    Pyramid,
    centre_surround,
    finest_level,
    pyramid,
    rescale,
)
from taskgaze.settings import Settings
from taskgaze.threads import one_blas_thread

_FAINTEST_CONTRAST = 0.002
_FAINTEST_CHANGE = 0.05
_LEAST_FLICKER = 0.005


def conspicuity(features: Pyramid) -> Map:
    """Return the normalised maps of intensity, colour and orientation.

    The two polarities of each intensity and colour map are normalised apart. Otherwise a red
    item is just one more peak of red-green contrast among its green neighbours.
    """
    contrasts = centre_surround(features, signed=3)
    contrasts *= border_fade(contrasts.shape[2:])
    channels = normalise(contrasts, _FAINTEST_CONTRAST).sum(axis=1)
    light, red_green, blue_yellow = channels[:3] + channels[7:]
    orientation = normalise(channels[3:7], 1.0).sum(axis=0)
    return normalise(np.array([light, red_green + blue_yellow, orientation]), 1.0)


class IttiKochSettings(Settings):
    """What `itti-koch` takes."""

    change_weight: float = Field(
        3.0, ge=0, le=100, description="Weight of flicker and of motion; a still channel has 1."
    )


class IttiKoch:
    """42 centre-surround feature maps, normalised and summed into three conspicuity maps."""

    Settings = IttiKochSettings

    def __init__(self, settings: IttiKochSettings, target: Target) -> None:
        self._change_weight = settings.change_weight
        self._last_light: Map | None = None

    @one_blas_thread()
    def evidence(self, rgb: Image) -> Map:
        return conspicuity(early_features(finest_level(rgb))).mean(axis=0)

    @one_blas_thread()
    def next_evidence(self, rgb: Image, last_to_now: Array | None) -> Map:
        features = early_features(finest_level(rgb))
        last_light, self._last_light = self._last_light, features[FINEST][0]
        total = conspicuity(features).sum(axis=0)
        if last_light is not None and last_to_now is not None:
            last_light = carry_over(last_light[None], features[FINEST][:1], last_to_now)[0]
            total += self._change_weight * self._change(last_light, features).sum(axis=0)
        return cast(Map, total / 3)

    def _change(self, last_light: Map, features: Pyramid) -> Map:
        """Return the conspicuity maps of flicker and motion, from 6 and 24 feature maps."""
        light = features[FINEST][0]
        last_light = change.same_exposure(last_light, light)
        flicker = change.flicker(last_light, light)
        flickers, levels = pyramid(flicker[None]), {}
        for level, last in pyramid(last_light).items():
            motion = change.motion(oriented_energy(last), features[level][3:])
            levels[level] = np.concatenate([flickers[level], motion])
        channels = centre_surround(levels).sum(axis=1)
        # Motion counts only near flicker; elsewhere it is the remnant of the head's own.
        changed = np.minimum(blur(rescale(flicker, channels.shape[1:]), 1.0) / _LEAST_FLICKER, 1)
        maps = changed * np.array([channels[0], channels[1:].sum(axis=0)])
        # N would cancel the two edges of one moving thing against each other, so these only scale.
        return cast(Map, maps / np.maximum(maps.max(axis=(1, 2), keepdims=True), _FAINTEST_CHANGE))
