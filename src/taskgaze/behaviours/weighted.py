"""Stakes scaled by their behaviour's importance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import Prospect, Stakes


@dataclass(frozen=True)
class WeightedStakes:
    """The same things, each costing `importance` times as much."""

    plain: Stakes
    importance: float | Array  # of all, or of each

    @property
    def names(self) -> Sequence[str]:
        return self.plain.names

    @property
    def due_s(self) -> Array | None:
        """The time left in which each thing must be seen, where the stakes have deadlines."""
        return getattr(self.plain, "due_s", None)

    @property
    def variance_m2(self) -> float | None:
        """How unsure the belief is, where the stakes say. Importance has no part in it."""
        return getattr(self.plain, "variance_m2", None)

    @property
    def prospect(self) -> Prospect | None:
        """The values of the next actions, where the stakes give them and are weighted as one."""
        plain: Prospect | None = getattr(self.plain, "prospect", None)
        if plain is None or isinstance(self.importance, np.ndarray):
            return None
        return plain._replace(importance=plain.importance * self.importance)

    def aims_rad(self, ahead_s: float) -> Array:
        return self.plain.aims_rad(ahead_s)

    def loss_per_s(self, ahead_s: Array) -> Array:
        return self.importance * self.plain.loss_per_s(ahead_s)

    def p_seen(self, views_rad: Array, ahead_s: float) -> Array:
        return self.plain.p_seen(views_rad, ahead_s)

    def after_look(self, view_rad: Array, ahead_s: float) -> Stakes:
        return WeightedStakes(self.plain.after_look(view_rad, ahead_s), self.importance)
