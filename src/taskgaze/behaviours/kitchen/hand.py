"""Guide a hand through the moves of each step. The eye goes first, and the hand follows."""

from collections.abc import Sequence
from math import inf

import numpy as np
from pydantic import Field, field_validator

from taskgaze.arrays import Array
from taskgaze.behaviours.kitchen.rules import HOLD, REST, Feel, Side, Verb
from taskgaze.behaviours.kitchen.tabletop import Tabletop
from taskgaze.behaviours.protocols import BehaviourSettings, Stakes
from taskgaze.errors import suggest
from taskgaze.geometry.view import View
from taskgaze.records import Action, Observation
from taskgaze.robot import Context
from taskgaze.routines.kitchen.places import FULLNESS
from taskgaze.routines.kitchen.things import THINGS
from taskgaze.settings import Settings

_WORTH_WAITING = 0.5  # the chance of a hit below which a look first is better than a try
_PATIENCE_S = 2.0  # over which that falls to nothing, if no look comes
_BACK_OFF_S = 0.3  # after a miss, so that the hand does not hide what it missed
_FULL = 0.95  # of the template


class Move(Settings):
    """Go to a place, and do something there until it is done."""

    do: Verb
    at: str = Field(description="A thing on the table.")
    offset_m: tuple[float, float] = Field((0.0, 0.0), description="Forwards and left of it.")

    @field_validator("at")
    @classmethod
    def _require_known(cls, name: str) -> str:
        if name not in THINGS:
            raise ValueError(f"unknown thing '{name}'. {suggest(name, THINGS)}")
        return name


class Hand:
    """Loses a second each second that its hand waits or misses, and bids what a look would save."""

    class Settings(BehaviourSettings):
        """Which hand, and what it does."""

        side: Side = Field(description="Left or right.")
        steps: dict[str, tuple[Move, ...]] = Field(description="The moves of each step.")

    def __init__(self, settings: Settings, context: Context) -> None:
        self.actuator = f"{settings.side}_hand"
        self._settings, self._table = settings, Tabletop(context)
        self._moves: list[Move] = []
        self._now_s, self._ready_s, self._going = 0.0, -inf, False

    def begin(self, step: str) -> None:
        self._moves, self._ready_s = list(self._settings.steps[step]), self._now_s

    @property
    def finished(self) -> bool:
        return not self._moves

    def update(self, seen: Observation, view: View) -> None:
        self._table.update(seen, view)
        self._now_s = seen.stamp_s
        if not self._going:
            return
        move, feel = self._moves[0], seen.joints.get(f"{self._settings.side}_feel")
        is_full = any(each.value[0] >= _FULL for each in seen.measurements.get(FULLNESS, ()))
        if feel == Feel.DONE or (move.do == "pour" and is_full):
            self._moves.pop(0)
            self._ready_s, self._going = self._now_s, False
        elif feel == Feel.MISSED:
            self._table.doubt(move.at)
            self._ready_s, self._going = self._now_s + _BACK_OFF_S, False

    @property
    def actions(self) -> Sequence[Action]:
        wait = Action(REST if self.finished or self._now_s < self._ready_s else HOLD, ())
        if not (move := self._possible_move()):
            return [wait]
        goal = self._table.known[move.at].place + complex(*move.offset_m)
        return [wait, Action(move.do, (goal.real, goal.imag))]

    def expected_q(self) -> Array:
        if not (move := self._possible_move()):
            return np.zeros(1)
        patience = 0.0 if self._going else 1 - (self._now_s - self._ready_s) / _PATIENCE_S
        p_hit = self._table.p_hit(self._table.known[move.at].variance_m2)
        return np.array([_WORTH_WAITING * patience, p_hit])

    def foresee(self, action: int) -> Array:
        self._going = action == 1
        return self.expected_q()

    def stakes(self, others_q: Array | None) -> Stakes:
        if any(move.at not in self._table.known for move in self._moves[:1]):
            return self._table.search_stakes()
        return self._table.stakes({m.at: complex(*m.offset_m) for m in self._moves[:1]}, 1.0)

    def _possible_move(self) -> Move | None:
        if self._moves and self._moves[0].at in self._table.known and self._now_s >= self._ready_s:
            return self._moves[0]
        return None
