"""A walking behaviour that steers by objects on the ground, to reach them or to avoid them."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from taskgaze.arrays import Array
from taskgaze.behaviours.walking import scatter
from taskgaze.behaviours.walking.ground_track import ground_track
from taskgaze.behaviours.walking.object_stakes import ObjectStakes
from taskgaze.behaviours.walking.scatter import Appraisal, Scatter
from taskgaze.behaviours.walking.steering import Steering, SteeringSettings
from taskgaze.beliefs.ground import tracks, unseen
from taskgaze.beliefs.ground.stride import Stride
from taskgaze.geometry.footprint import EVERYWHERE, footprint
from taskgaze.geometry.view import View
from taskgaze.records import Observation, Track
from taskgaze.robot import Context


class ObjectSettings(SteeringSettings):
    """How far the routine can be trusted to find things."""

    p_detect: float = Field(0.9, gt=0, le=1, description="That one in view is found.")


class GroundObjects(Steering[Scatter, Appraisal]):
    """Tracks each object seen and remembers the unseen ground. It measures x and y of centres."""

    Settings = ObjectSettings
    centre_height_m: ClassVar[float]

    def __init__(self, settings: ObjectSettings, context: Context) -> None:
        super().__init__(settings, context, Scatter(tracks.no_tracks(0), unseen.all_unseen()))
        self.worth = scatter.scatter_values(self.table, self.rules.items_per_m)
        self.p_detect = settings.p_detect
        self.drop_m = context.head.height_m - self.centre_height_m
        self._sightings = 0

    def fixations_m(self, centres_m: Array) -> Array:
        """Return where on each of (n, 2) objects the eye should land."""
        return centres_m

    def patch(self, pan_rad: float, tilt_rad: float) -> Array:
        """Return the ground on which a view would find these objects."""
        return footprint(self.context.camera.lens, pan_rad, tilt_rad, self.drop_m)

    def update(self, seen: Observation, view: View) -> None:
        super().update(seen, view)
        known, ground = self.belief
        if min(known.means_m[:, 0].tolist(), default=0.0) <= tracks.PASSED_M:
            self.belief = self.foreseen = Scatter(tracks.prune(known), ground)

    def predict(self, belief: Scatter, stride: Stride) -> Scatter:
        return scatter.predict(belief, stride)

    def correct(self, belief: Scatter, seen: Observation, view: View) -> Scatter:
        found = seen.measurements[self.label]
        seen_m = np.array([each.value for each in found], float).reshape(len(found), 2)
        noises_m2 = np.array([each.covariance for each in found], float).reshape(len(found), 2, 2)
        look = self.patch(view.pan_rad, view.tilt_rad), self.p_detect
        if seen.all_round:
            look = EVERYWHERE, 1.0
        after = scatter.correct(belief, seen_m, noises_m2, *look, self._sightings)
        self._sightings += len(found)
        return after

    def values(self, belief: Scatter) -> Array:
        return self.appraise(belief).mean_q

    def stakes(self, others_q: Array | None) -> ObjectStakes:
        rest = np.zeros(len(self.actions)) if others_q is None else others_q
        return ObjectStakes(self, self.foreseen, rest)

    def tracks(self) -> list[Track]:
        ids, _, means_m, covariances_m2 = self.belief.tracks
        columns = ids.tolist(), means_m.tolist(), covariances_m2.tolist()
        return [
            ground_track(self.label, str(identity), mean_m, covariance_m2, self.drop_m)
            for identity, mean_m, covariance_m2 in zip(*columns, strict=True)
        ]

    def _appraise(self, belief: Scatter) -> Appraisal:
        return scatter.appraise(belief, self.worth)

    def _predict_and_appraise(self, belief: Scatter, stride: Stride) -> tuple[Scatter, Appraisal]:
        return scatter.foresee(belief, stride, self.worth)
