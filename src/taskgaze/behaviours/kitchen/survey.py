"""Look the table over until everything on it has been found."""

from taskgaze.arrays import Array
from taskgaze.behaviours.kitchen.tabletop import Tabletop
from taskgaze.behaviours.protocols import BehaviourSettings, Stakes
from taskgaze.geometry.view import View
from taskgaze.records import Observation
from taskgaze.robot import Context
from taskgaze.routines.kitchen.things import THINGS


class Survey:
    """Bids for the parts of the table that it has not searched."""

    def __init__(self, settings: BehaviourSettings, context: Context) -> None:
        self._table = Tabletop(context)

    def begin(self, step: str) -> None:
        pass

    @property
    def finished(self) -> bool:
        return len(self._table.known) == len(THINGS)

    def update(self, seen: Observation, view: View) -> None:
        if not self.finished:
            self._table.update(seen, view)

    def stakes(self, others_q: Array | None) -> Stakes:
        return self._table.stakes({}, 0.0) if self.finished else self._table.search_stakes()
