"""Looking where something may have arrived unseen."""

from typing import TypeVar

import numpy as np
from pydantic import Field

from taskgaze.arrays import Array
from taskgaze.behaviours.gaussian import GaussianStakes
from taskgaze.behaviours.protocols import BehaviourSettings, Stakes
from taskgaze.behaviours.watching.frames import FrameClock, compile_sightings, sightings
from taskgaze.beliefs.coverage import STALE_S, Coverage
from taskgaze.beliefs.window import miss_chance
from taskgaze.geometry.reach import Reach
from taskgaze.geometry.view import View
from taskgaze.records import Observation
from taskgaze.robot import Context

_PATIENCE_S = 10.0

Span = TypeVar("Span", float, Array)


def waiting_s(unseen_s: Span) -> Span:
    """Return how many seconds' worth of arrivals a place that has gone unseen so long counts as."""
    return unseen_s * (1 + unseen_s / _PATIENCE_S)


class Explore:
    """Loses its importance each second for each newcomer that it expects to have gone unnoticed.

    One who has waited long counts for more, so that a busy corner cannot starve the rest.
    """

    class Settings(BehaviourSettings):
        """How busy the place is."""

        arrivals_per_min: float = Field(
            12.0, gt=0, le=10_000, description="How many turn up, anywhere within reach."
        )

    def __init__(self, settings: Settings, context: Context) -> None:
        self._arrivals_per_s = settings.arrivals_per_min / 60
        self._lens = context.camera.lens
        self._clock = FrameClock(context.camera)
        self._cells = Coverage(Reach(self._lens, context.head.limits_rad))
        compile_sightings(self._lens)

    def update(self, seen: Observation, view: View) -> None:
        self._clock.tick(seen)
        dt_s = self._clock.dt_s
        missing = miss_chance(dt_s) if self._clock.looked else 1.0
        self._cells.update(view, dt_s, missing, seen.all_round)
        if seen.detections:
            self._cells.learn(sightings(seen.detections, view), dt_s)

    def stakes(self, others_q: Array | None) -> Stakes:
        cells = self._cells
        arrivals_per_s = self._arrivals_per_s * cells.prior
        return GaussianStakes(
            self._lens,
            cells.names,
            cells.aims_rad,
            cells.unseen_s,
            cost=lambda unseen_s: arrivals_per_s * waiting_s(np.minimum(unseen_s, STALE_S)),
            sd_rad=cells.sd_rad,
        )
