"""What is at stake in a search: the same total until it ends, shared among the likely places."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import Stakes
from taskgaze.geometry.lens import Lens

_CENTRAL_SHARE = 0.4  # of the view


@dataclass(frozen=True)
class SearchStakes:
    """Remembered objects, then the cells of the sphere that the head can reach.

    Attributes:
        lens: What a look takes in.
        names: What each is called.
        means_rad: Their (n, 2) pans and tilts.
        losses_per_s: The (n,) reward a second that waits on each.
        leads: How many are remembered objects. Those must be near the middle of a view to count.
        sd_rad: The spread of a direction within a cell.
    """

    lens: Lens
    names: Sequence[str]
    means_rad: Array
    losses_per_s: Array
    leads: int
    sd_rad: float

    def aims_rad(self, ahead_s: float) -> Array:
        return self.means_rad

    def loss_per_s(self, ahead_s: Array) -> Array:
        return np.tile(self.losses_per_s, (len(ahead_s), 1))

    def p_seen(self, views_rad: Array, ahead_s: float) -> Array:
        central = replace(self.lens, hfov_rad=_CENTRAL_SHARE * self.lens.hfov_rad)
        leads, cells = np.split(self.means_rad, [self.leads])
        return np.hstack(
            [
                central.p_in_view(views_rad, leads, self.sd_rad / 2),
                self.lens.p_in_view(views_rad, cells, self.sd_rad),
            ]
        )

    def after_look(self, view_rad: Array, ahead_s: float) -> Stakes:
        unseen = 1 - self.p_seen(view_rad[None], ahead_s)[0]
        return replace(self, losses_per_s=self.losses_per_s * unseen)
