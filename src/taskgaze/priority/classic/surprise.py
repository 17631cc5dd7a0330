"""Bayesian surprise (Itti and Baldi 2005): how far a frame moves the beliefs about its features."""

from typing import cast

import numpy as np
from scipy.special import digamma, gammaln

from taskgaze.arrays import Array, Image
from taskgaze.priority.ego_motion import carry_over
from taskgaze.priority.filters import early_features
from taskgaze.priority.grids import Map, blur
from taskgaze.priority.protocols import Target
from taskgaze.priority.pyramids import centre_surround, finest_level
from taskgaze.settings import Settings
from taskgaze.threads import one_blas_thread

FORGETTING = 0.7
TIME_SCALES = 5
SPATIAL_WEIGHT = 1 / 20

_SPIKES_PER_CONTRAST = np.repeat([100, 50, 50, 800, 800, 800, 800], 6).astype(np.float32)
_RESTING_SPIKES = 0.5


class Surprise:
    """Each cell of the 42 feature maps is a Poisson source, with a Gamma belief about its rate.

    In time, a cascade of beliefs learns ever more slowly, each from the one before. In space, the
    prior comes from the neighbourhood; that is all that a still image has.
    """

    def __init__(self, settings: Settings, target: Target) -> None:
        self._last_planes: Map | None = None
        self._lags: list[Map] = []  # each belief's mean, over the last frame's rate

    @one_blas_thread()
    def evidence(self, rgb: Image) -> Map:
        return _spatial(_rates(finest_level(rgb))).sum(axis=0)

    @one_blas_thread()
    def next_evidence(self, rgb: Image, last_to_now: Array | None) -> Map:
        planes = finest_level(rgb)
        rates = data = _rates(planes)
        priors = [rates] * TIME_SCALES
        if last_to_now is not None and self._last_planes is not None:
            # Contrasts depend on what else is in view, so the last frame's are made afresh.
            last = _rates(carry_over(self._last_planes, planes, last_to_now))
            lags = (carry_over(each, np.ones_like(rates), last_to_now) for each in self._lags)
            priors = [last * each for each in lags]
        self._last_planes, self._lags, temporal = planes, [], np.ones_like(rates)
        for prior in priors:
            data, surprise = update(prior, data)
            self._lags.append(data / rates)
            temporal *= surprise ** (1 / TIME_SCALES)
        # The geometric mean is far below the first stage's surprise, so it is scaled back up.
        delay = (1 - FORGETTING) ** (TIME_SCALES - 1)
        return cast(Map, (temporal / delay + _spatial(rates)).sum(axis=0))


def update(prior_rate: Map, rate: Map) -> tuple[Map, Map]:
    """Return the posterior's mean rate, and its divergence from the prior in nats.

    With forgetting f, Gamma(a, b) becomes Gamma(fa + rate, fb + 1), so b rests at 1 / (1 − f).
    """
    posterior_rate = FORGETTING * prior_rate + (1 - FORGETTING) * rate
    before, after = (each.astype(float) / (1 - FORGETTING) for each in (prior_rate, posterior_rate))
    divergence = gammaln(before) - gammaln(after) + (after - before) * digamma(after)
    return posterior_rate, np.where(divergence > 1e-9, divergence, 0).astype(np.float32)


def _rates(planes: Map) -> Map:
    contrasts = centre_surround(early_features(planes))
    maps = contrasts.reshape(-1, *contrasts.shape[2:])
    return maps * _SPIKES_PER_CONTRAST[:, None, None] + np.float32(_RESTING_SPIKES)


def _spatial(rates: Map) -> Map:
    neighbourhood = blur(rates, 0.2 * max(rates.shape[1:]))
    return SPATIAL_WEIGHT * update(neighbourhood, np.maximum(rates, neighbourhood))[1]
