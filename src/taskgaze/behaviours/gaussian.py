"""Ready-made stakes, for things whose cost depends on how long they have gone unseen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import expm1

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import Stakes
from taskgaze.geometry.lens import Lens

_LEAST_SD_RAD = 1e-4
_DRIFT_M2_S = 0.2


@dataclass(frozen=True)
class GaussianStakes:
    """n things, each with a Gaussian belief about its direction from the base.

    Attributes:
        lens: What a look takes in.
        names: What each is called.
        means_rad: The (n, 2) pan and tilt at which each is believed to be.
        unseen_s: The (n,) time since each was last seen.
        cost: Turns (t, n) times unseen into the (t, n) reward a second that is lost then.
        sd_rad: The beliefs' standard deviations, which broadcast to (n, 2).
        velocity_rad_s: How the means move; likewise.
        memory_s: The time over which that velocity fades.
        spread_rad_s: How fast the standard deviations grow.
        due_s: The (n,) time left in which each must be seen, if there is a deadline.
    """

    lens: Lens
    names: Sequence[str]
    means_rad: Array
    unseen_s: Array
    cost: Callable[[Array], Array]
    sd_rad: Array | float = 0.0
    velocity_rad_s: Array | float = 0.0
    memory_s: float = 2.5
    spread_rad_s: Array | float = 0.0
    due_s: Array | None = None

    @property
    def variance_m2(self) -> float | None:
        """The mean variance of the things' places, if they drift as strolling people do."""
        return _DRIFT_M2_S * float(self.unseen_s.mean()) if len(self.unseen_s) else None

    def aims_rad(self, ahead_s: float) -> Array:
        return (
            self.means_rad - self.memory_s * expm1(-ahead_s / self.memory_s) * self.velocity_rad_s
        )

    def loss_per_s(self, ahead_s: Array) -> Array:
        return self.cost(self.unseen_s + ahead_s[:, None])

    def p_seen(self, views_rad: Array, ahead_s: float) -> Array:
        sd_rad = np.maximum(self.sd_rad + self.spread_rad_s * ahead_s, _LEAST_SD_RAD)
        return self.lens.p_in_view(views_rad, self.aims_rad(ahead_s), sd_rad)

    def after_look(self, view_rad: Array, ahead_s: float) -> Stakes:
        return _AfterLook(self, self.cost, self.p_seen(view_rad[None], ahead_s)[0], ahead_s)


@dataclass(frozen=True)
class _AfterLook:
    """Each thing was either found, and starts afresh, or carries on as it would have."""

    before: Stakes
    cost: Callable[[Array], Array]
    p_found: Array
    look_s: float

    @property
    def names(self) -> Sequence[str]:
        return self.before.names

    def aims_rad(self, ahead_s: float) -> Array:
        return self.before.aims_rad(self.look_s + ahead_s)

    def loss_per_s(self, ahead_s: Array) -> Array:
        afresh = self.cost(np.zeros_like(self.p_found) + ahead_s[:, None])
        missed = self.before.loss_per_s(self.look_s + ahead_s)
        return self.p_found * afresh + (1 - self.p_found) * missed

    def p_seen(self, views_rad: Array, ahead_s: float) -> Array:
        return self.before.p_seen(views_rad, self.look_s + ahead_s)

    def after_look(self, view_rad: Array, ahead_s: float) -> Stakes:
        return _AfterLook(self, self.cost, self.p_seen(view_rad[None], ahead_s)[0], ahead_s)
