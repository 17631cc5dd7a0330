"""Holding the beliefs against the truth."""

from collections.abc import Sequence
from math import radians

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from taskgaze.arrays import Array
from taskgaze.geometry.angles import to_rays
from taskgaze.geometry.view import View
from taskgaze.records import Track
from taskgaze.worlds.watch.cast import Cast
from taskgaze.worlds.watch.crowd import Person


class Score:
    """Counts the time that people are missed and that places are overdue.

    Attributes:
        missed: For each step, whether each person was in the room with no belief near enough.
    """

    def __init__(self, cast: Cast, crowd: Sequence[Person], period_s: float) -> None:
        self._period_s = period_s
        self._labels = np.array([person.kind.label for person in crowd], dtype=object)
        self._importances = np.array([person.kind.importance for person in crowd])
        self._least_cosines = np.cos([radians(person.kind.tolerance_deg) for person in crowd])
        self._newcomer = np.array([person.knots[0, 0] > 0 for person in crowd], dtype=bool)
        self._places = cast.places
        self._places_rad = np.radians([(p.pan_deg, p.tilt_deg) for p in cast.places]).reshape(-1, 2)
        self._unseen_s = np.zeros(len(cast.places))
        self._longest_gap_s = self._overdue_s = 0.0
        self._present: list[NDArray[np.bool_]] = []
        self.missed: list[NDArray[np.bool_]] = []

    def add(self, truth_rad: Array, tracks: Sequence[Track], view: View | None) -> float:
        """Return a step's reward. An absent person's direction is NaN; no view is all round."""
        present = ~np.isnan(truth_rad[:, 0])
        missed = present.copy()
        if tracks and present.any():
            believed = to_rays(np.array([(track.pan_rad, track.tilt_rad) for track in tracks]))
            near = to_rays(truth_rad) @ believed.T >= self._least_cosines[:, None]
            near &= self._labels[:, None] == np.array([t.label for t in tracks], dtype=object)
            people, beliefs = linear_sum_assignment(near, maximize=True)  # one belief, one person
            missed[people[near[people, beliefs]]] = False
        self._present.append(present)
        self.missed.append(missed)
        return -self._period_s * (float(self._importances @ missed) + self._overdue(view))

    def _overdue(self, view: View | None) -> float:
        if not self._places or view is None:
            return 0.0
        shown = in_image(view, view.pixels_of_aims(self._places_rad))
        self._unseen_s += self._period_s
        self._longest_gap_s = max(self._longest_gap_s, float(self._unseen_s.max()))
        self._unseen_s[shown] = 0.0
        late = [
            p for p, gap_s in zip(self._places, self._unseen_s, strict=True) if gap_s > p.every_s
        ]
        self._overdue_s += self._period_s * len(late)
        return sum(place.importance for place in late)

    def totals(self) -> dict[str, float]:
        """Return the figures that this episode defines."""
        totals = {}
        missed, present = np.array(self.missed, bool), np.array(self._present, bool)
        if self.missed and (watched := present.sum(axis=0) @ self._importances):
            totals["miss_share"] = float(missed.sum(axis=0) @ self._importances / watched)
        if self.missed and (came := self._newcomer & present.any(axis=0)).any():
            unnoticed = missed & ~np.logical_or.accumulate(present & ~missed)
            totals["time_to_notice_s"] = float(unnoticed.sum(axis=0)[came].mean()) * self._period_s
        if self._places:
            totals |= {"overdue_s": self._overdue_s, "longest_gap_s": self._longest_gap_s}
        return totals


def in_image(view: View, pixels_px: Array) -> NDArray[np.bool_]:
    """Say which of (n, 2) pixels lie in the image; NaN does not."""
    centre_px = view.lens.centre_px
    return np.asarray((np.abs(pixels_px - centre_px) <= centre_px + 0.5).all(axis=-1))
