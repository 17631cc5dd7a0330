"""Keep the places of the things on the table fresh, against the time when a hand needs one."""

from taskgaze.arrays import Array
from taskgaze.behaviours.kitchen.rules import TICK_S
from taskgaze.behaviours.kitchen.tabletop import Tabletop
from taskgaze.behaviours.protocols import BehaviourSettings, Stakes
from taskgaze.behaviours.walking.ground_track import ground_track
from taskgaze.geometry.view import View
from taskgaze.records import Observation, Track
from taskgaze.robot import Context
from taskgaze.routines.kitchen.things import TABLE_M, THINGS

# A fresh place saves a tick's wait, if it is the one that the next step starts with.
_STEP_S = 5.0
_WORTH_PER_S = TICK_S / _STEP_S / len(THINGS)


class Remember:
    """Bids a little for everything that it knows of, and reports it as tracks."""

    def __init__(self, settings: BehaviourSettings, context: Context) -> None:
        self._table = Tabletop(context)
        self._drop_m = context.head.height_m - TABLE_M

    def update(self, seen: Observation, view: View) -> None:
        self._table.update(seen, view)

    def stakes(self, others_q: Array | None) -> Stakes:
        return self._table.stakes(dict.fromkeys(self._table.known, 0j), _WORTH_PER_S)

    def tracks(self) -> list[Track]:
        return [
            ground_track(name, name, (at.real, at.imag), ((m2, 0.0), (0.0, m2)), self._drop_m)
            for name, (at, m2) in self._table.known.items()
        ]
