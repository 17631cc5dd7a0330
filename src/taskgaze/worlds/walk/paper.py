"""Sprague and Ballard's experiment: no images, and only the winner perceives."""

from collections.abc import Sequence

from taskgaze.arrays import Image
from taskgaze.records import Measurement, Observation
from taskgaze.worlds.walk.plan import plan_around
from taskgaze.worlds.walk.world import LABELS, Walk

_EDGE_AHEAD_M = 2.0
_EDGE_LENGTH_M = 2.0  # its direction is as good as two sightings this far apart would give
_FILM_PX, _FILM_PX_PER_M = (640, 400), 62.0


class PaperWalk(Walk):
    """A look measures one behaviour's things in the half-circle ahead, with noise."""

    def look(self) -> Observation:
        label = self.gaze.winner if self.gaze else ""
        if label not in LABELS:
            return self.observation({})
        if label == "pavement":
            return self.observation({label: [self._measure_edge()]})
        ahead = [place for place in self.true_items(label) if place.real >= 0]
        return self.observation({label: [self._measure_item(place) for place in ahead]})

    def film(self) -> Sequence[Image]:
        step = self.walker.steps - 1
        return [plan_around(self.walker, step, self.gaze, _FILM_PX, _FILM_PX_PER_M)]

    def _measure_item(self, place: complex) -> Measurement:
        seen = place + _sd_m(abs(place)) * complex(*self.context.rng.standard_normal(2).tolist())
        variance_m2 = _sd_m(abs(seen)) ** 2  # from the measured range: the true one stays hidden
        return Measurement((seen.real, seen.imag), ((variance_m2, 0.0), (0.0, variance_m2)))

    def _measure_edge(self) -> Measurement:
        x_m, y_m, direction_rad = self.true_edge(_EDGE_AHEAD_M)
        point = self._measure_item(complex(x_m, y_m))
        variance_m2 = point.covariance[0][0]
        variance_rad2 = 2 * variance_m2 / _EDGE_LENGTH_M**2
        direction_rad += variance_rad2**0.5 * self.context.rng.standard_normal()
        noise = (variance_m2, 0.0, 0.0), (0.0, variance_m2, 0.0), (0.0, 0.0, variance_rad2)
        return Measurement((*point.value, direction_rad), noise)


def _sd_m(range_m: float) -> float:
    return 0.02 + 0.03 * range_m
