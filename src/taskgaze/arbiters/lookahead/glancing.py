"""The part of `lookahead` for an eye that lands before the next frame."""

from collections.abc import Mapping

from taskgaze.arbiters.lookahead.network import Network
from taskgaze.arbiters.lookahead.shared_view import best_shared_view
from taskgaze.arbiters.lookahead.walking import Walking, is_familiar
from taskgaze.arbiters.most_to_gain import MostToGain
from taskgaze.arbiters.protocols import HeadModel, Look
from taskgaze.behaviours import Stakes
from taskgaze.robot import Context
from taskgaze.settings import Settings


class Glancing:
    """Looks ahead for behaviours that steer, and is most-to-gain for any that it does not know."""

    def __init__(self, policy: Network, context: Context) -> None:
        self._walking = Walking(policy)
        self._most_to_gain = MostToGain(Settings(), context)

    def choose(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        prospects = {n: it for n, held in stakes.items() if (it := getattr(held, "prospect", None))}
        if len(prospects) == len(stakes):
            if not head.is_fixed:
                return best_shared_view(stakes, head)
            if is_familiar(list(prospects.values())):
                return Look(head.pan_rad, head.tilt_rad, *self._walking.pick(prospects))
        return self._most_to_gain.choose(stakes, head)
