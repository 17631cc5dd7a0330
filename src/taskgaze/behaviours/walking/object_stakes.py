"""What is at stake among objects on the ground: each track, then each region of unseen ground."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import Prospect
from taskgaze.behaviours.walking import scatter
from taskgaze.behaviours.walking.rules import STEP_S
from taskgaze.behaviours.walking.scatter import Scatter
from taskgaze.beliefs.ground import tracks, unseen
from taskgaze.beliefs.ground.unseen import CELLS_M
from taskgaze.geometry.angles import to_aims
from taskgaze.routines.ground import SIGHT_M

if TYPE_CHECKING:
    from taskgaze.behaviours.walking.objects import GroundObjects

_NEAR_M, _AHEAD_RAD = 2.0, 0.2
_REGIONS = [
    f"unseen ground {distance} {side}"
    for distance in ("just", "further")
    for side in ("to the right", "ahead", "to the left")
]
_REGION_OF_CELL = 3 * (CELLS_M[:, 0] > _NEAR_M) + np.digitize(
    np.arctan2(CELLS_M[:, 1], CELLS_M[:, 0]), [-_AHEAD_RAD, _AHEAD_RAD]
)
_MEMBERS = np.equal.outer(np.arange(len(_REGIONS)), _REGION_OF_CELL).astype(float)
_TYPICAL_NOISE_M2 = np.eye(2) * 0.08**2


@dataclass
class ObjectStakes:
    """The stakes of one behaviour, given its belief and the others' values."""

    behaviour: "GroundObjects"
    belief: Scatter
    others_q: Array

    @property
    def names(self) -> list[str]:
        label = self.behaviour.label
        return [f"{label} #{identity}" for identity in self.belief.tracks.ids] + _REGIONS

    @property
    def variance_m2(self) -> float:
        """How unsure an object's place is."""
        return scatter.variance_m2(self.belief, self.behaviour.worth)

    @property
    def prospect(self) -> Prospect:
        """The values of the next actions."""
        appraisal = self.behaviour.appraise(self.belief)
        return scatter.prospect(self.belief, self.behaviour.worth, appraisal, self._step_losses)

    @property
    def bid_per_s(self) -> float:
        """The loss of all its things together."""
        return self._step_losses.total / STEP_S

    def aims_rad(self, ahead_s: float) -> Array:
        later = self._later(ahead_s)
        on_objects_m = self.behaviour.fixations_m(later.belief.tracks.means_m)
        points_m = np.vstack([on_objects_m, later._cell_shares @ CELLS_M])
        return to_aims(np.column_stack([points_m, np.full(len(points_m), -self.behaviour.drop_m)]))

    def loss_per_s(self, ahead_s: Array) -> Array:
        return np.array([self._later(each)._loss_per_s for each in ahead_s.tolist()])

    def p_seen(self, views_rad: Array, ahead_s: float) -> Array:
        later = self._later(ahead_s)
        patches = np.array([self.behaviour.patch(*view_rad) for view_rad in views_rad.tolist()])
        of_tracks, of_cells = scatter.covered(later.belief, patches)
        chances: Array = np.hstack([of_tracks, of_cells @ later._cell_shares.T])
        return self.behaviour.p_detect * chances

    def after_look(self, view_rad: Array, ahead_s: float) -> "ObjectStakes":
        (known, ground), p_detect = self._later(ahead_s).belief, self.behaviour.p_detect
        patch = self.behaviour.patch(*view_rad.tolist())
        p_seen = p_detect * tracks.p_covered(known, patch, SIGHT_M)[:, None, None]
        before = known.covariances_m2
        resolved = before @ np.linalg.solve(before + _TYPICAL_NOISE_M2, before)
        known = known._replace(covariances_m2=before - p_seen * resolved)
        belief = Scatter(known, unseen.clear(ground, patch, SIGHT_M, p_detect))
        return ObjectStakes(self.behaviour, belief, self.others_q)

    def _later(self, ahead_s: float) -> "ObjectStakes":
        if ahead_s == 0:
            return self
        belief = self.behaviour.later(self.belief, ahead_s)
        return ObjectStakes(self.behaviour, belief, self.others_q)

    @cached_property
    def _step_losses(self) -> scatter.Losses:
        appraisal = self.behaviour.appraise(self.belief)
        return scatter.losses(self.belief, self.behaviour.worth, appraisal, self.others_q)

    @cached_property
    def _loss_per_s(self) -> Array:
        of_tracks, of_cells, _ = self._step_losses
        return np.concatenate([of_tracks, _MEMBERS @ of_cells]) / STEP_S

    @cached_property
    def _cell_shares(self) -> Array:
        """Each cell's share of its region's loss, as (regions, cells)."""
        shares: Array = _MEMBERS * (self._step_losses.of_cells + 1e-15)
        shares /= shares.sum(axis=1, keepdims=True)
        return shares
