"""Where the things on the table are believed to be. Places are x + iy in the base frame."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.gaussian import GaussianStakes
from taskgaze.behaviours.kitchen.rules import TICK_S, KitchenRules
from taskgaze.geometry.angles import to_aims
from taskgaze.geometry.view import View
from taskgaze.records import Observation
from taskgaze.robot import Context
from taskgaze.routines.kitchen.places import PARTIAL_SD_M, WHOLE_SD_M
from taskgaze.routines.kitchen.things import TABLE_M, THINGS

_MOVED_SDS = 4.0
_REGIONS = [complex(x_m, y_m) for x_m in (0.32, 0.54) for y_m in (-0.36, -0.12, 0.12, 0.36)]
_SEARCHED_S = 5.0  # a region that was empty is worth another look after this long
_MARGIN_RAD = 0.05  # so that a view counts for less if it only just takes a thing in


class Estimate(NamedTuple):
    """A round Gaussian."""

    place: complex
    variance_m2: float


class Tabletop:
    """A Kalman filter for each thing, whose estimate decays out of view as the body sways.

    Attributes:
        known: The things that have been seen.
    """

    def __init__(self, context: Context) -> None:
        self.known: dict[str, Estimate] = {}
        self._rules, self._lens = KitchenRules.of(context), context.camera.lens
        self._drift_m2_s = self._rules.sway_m**2
        self._drop_m = context.head.height_m - TABLE_M
        self._regions_rad = self._aims_rad(_REGIONS, 0.0)
        self._unsearched_s = np.full(len(_REGIONS), _SEARCHED_S)
        self._stamp_s: float | None = None

    def update(self, seen: Observation, view: View) -> None:
        """Age every estimate, and take in the frame."""
        dt_s = 0.0 if self._stamp_s is None else seen.stamp_s - self._stamp_s
        self._stamp_s, drift_m2 = seen.stamp_s, self._drift_m2_s * dt_s
        self.known = {name: Estimate(at, m2 + drift_m2) for name, (at, m2) in self.known.items()}
        for name in THINGS:
            for each in seen.measurements.get(name, ()):
                sighted = Estimate(complex(*each.value), each.covariance[0][0])
                self.known[name] = _fuse(self.known.get(name, sighted), sighted)
        if len(self.known) < len(THINGS) and seen.measurements:
            pose_rad = np.array([[view.pan_rad, view.tilt_rad]])
            p_shown = self._lens.p_in_view(pose_rad, self._regions_rad, 2 * _MARGIN_RAD)[0]
            self._unsearched_s = np.where(p_shown > 0.8, 0.0, self._unsearched_s + dt_s)

    def doubt(self, name: str) -> None:
        """Note that the thing was not where it was believed to be."""
        place, variance_m2 = self.known[name]
        self.known[name] = Estimate(place, variance_m2 + self._rules.tolerance_m**2)

    def p_hit(self, variance_m2: Array | float) -> Array:
        """Return the chance that a hand sent to an estimate arrives within the tolerance."""
        then_m2 = np.asarray(variance_m2) + self._drift_m2_s * TICK_S
        chance: Array = -np.expm1(-(self._rules.tolerance_m**2) / (2 * then_m2))
        return chance

    def stakes(self, offsets: Mapping[str, complex], worth_per_s: float) -> GaussianStakes:
        """Stake, on a place beside each known thing, the chance of a hit that a look would add."""
        places = [self.known[name].place + offset for name, offset in offsets.items()]
        heights_m = [0.0 if offsets[name] else THINGS[name].height_m / 2 for name in offsets]
        variances_m2 = np.array([self.known[name].variance_m2 for name in offsets])
        unseen_s = np.maximum(variances_m2 - WHOLE_SD_M**2, 0.0) / self._drift_m2_s

        def cost(unseen_s: Array) -> Array:
            unaided_m2 = WHOLE_SD_M**2 + self._drift_m2_s * (unseen_s + TICK_S)
            return worth_per_s * (self.p_hit(WHOLE_SD_M**2) - self.p_hit(unaided_m2))

        return self._gaussian([*offsets], self._aims_rad(places, heights_m), unseen_s, cost)

    def search_stakes(self) -> GaussianStakes:
        """Stake a second a second, while work waits, on the regions not lately searched."""

        def cost(unsearched_s: Array) -> Array:
            return unsearched_s / (unsearched_s + _SEARCHED_S) * 2 / len(_REGIONS)

        names = ["an unsearched part of the table"] * len(_REGIONS)
        return self._gaussian(names, self._regions_rad, self._unsearched_s, cost)

    def _gaussian(
        self, names: list[str], aims_rad: Array, unseen_s: Array, cost: Callable[[Array], Array]
    ) -> GaussianStakes:
        return GaussianStakes(self._lens, names, aims_rad, unseen_s, cost, _MARGIN_RAD)

    def _aims_rad(self, places: Sequence[complex], heights_m: Sequence[float] | float) -> Array:
        flat = np.array(places, complex)
        rises_m = np.zeros(len(flat)) + heights_m - self._drop_m
        return to_aims(np.column_stack([flat.real, flat.imag, rises_m]))


def _fuse(belief: Estimate, sighted: Estimate) -> Estimate:
    total_m2, innovation = belief.variance_m2 + sighted.variance_m2, sighted.place - belief.place
    if abs(innovation) ** 2 > _MOVED_SDS**2 * total_m2:
        return sighted
    if sighted.variance_m2 >= PARTIAL_SD_M**2:  # such errors repeat, so averaging gains nothing
        return min(sighted, belief, key=lambda each: each.variance_m2)
    gain = belief.variance_m2 / total_m2
    return Estimate(belief.place + gain * innovation, gain * sighted.variance_m2)
