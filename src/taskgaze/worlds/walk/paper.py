"""Sprague and Ballard's experiment: no images, and only the winner perceives."""

from collections.abc import Sequence

from taskgaze.arrays import Image
from taskgaze.records import Observation
from taskgaze.worlds.walk.plan import plan_around
from taskgaze.worlds.walk.world import LABELS, Walk

_FILM_PX, _FILM_PX_PER_M = (640, 400), 62.0


class PaperWalk(Walk):
    """A look measures one behaviour's things in the half-circle ahead, with noise."""

    def look(self) -> Observation:
        label = self.gaze.winner if self.gaze else ""
        return self.observation({label: self.measure(label)} if label in LABELS else {})

    def every_look(self) -> Observation:
        return self.observation({label: self.measure(label) for label in LABELS})

    def film(self) -> Sequence[Image]:
        step = self.walker.steps - 1
        return [plan_around(self.walker, step, self.gaze, _FILM_PX, _FILM_PX_PER_M)]
