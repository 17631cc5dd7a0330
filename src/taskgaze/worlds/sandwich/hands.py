"""A kinematic hand, and what a tracker worn on it would report."""

from taskgaze.behaviours.kitchen.rules import HOLD, REST, TICK_S, Feel
from taskgaze.records import Action
from taskgaze.worlds.sandwich.kitchen import Kitchen

_SPEED_M_S, _CLIMB_M_S, _CARRY_M = 0.5, 0.5, 0.12
_STROKES_M = {"unscrew": 0.012, "screw": 0.012, "scoop": 0.012, "spread": 0.02}
_REACHING_M_S, _QUICK_M_S = 0.22, 0.05


class KinematicHand:
    """Goes where it is sent in the body's frame, so the body's sway carries it off the mark.

    Attributes:
        verb: What it is doing where it has arrived; otherwise empty.
        height_m: Above the table.
        tracked: Its last three places on the table, with the strokes of its work.
    """

    def __init__(self, side: str) -> None:
        self.side, self.verb, self.feel = side, "", Feel.NOTHING
        self._rest = self._place = complex(0.13, 0.22 if side == "left" else -0.22)
        self.height_m, self._stroke = 0.0, 1
        self.tracked = [self._place] * 3

    def move(self, action: Action | None, sway: complex, kitchen: Kitchen) -> None:
        """Carry out one tick of an action; with none, return to rest."""
        name = action.name if action else REST
        goal = {REST: self._rest, HOLD: self._place}.get(name)
        goal = complex(*action.values) if action and goal is None else goal or 0j
        left_m = max(abs(goal - self._place) - _SPEED_M_S * TICK_S, 0.0)
        self._place = goal + (left_m and left_m * (self._place - goal) / abs(self._place - goal))
        self.verb = "" if left_m or name in (REST, HOLD) else name
        wanted_m = kitchen.top_m(goal + sway) + min(left_m, _CARRY_M)
        self.height_m = max(wanted_m, self.height_m - _CLIMB_M_S * TICK_S)
        self.feel = kitchen.work(self.side, name, goal + sway) if self.verb else Feel.NOTHING
        self._stroke *= -1
        stroke_m = self._stroke * _STROKES_M.get(self.verb, 0.0) * (self.feel == Feel.WORKING)
        self.tracked = [*self.tracked[1:], self._place + sway + stroke_m]

    @property
    def is_reaching(self) -> bool:
        """Whether it is seen to travel."""
        return abs(self.tracked[2] - self.tracked[1]) > _REACHING_M_S * TICK_S and not self.is_quick

    @property
    def is_quick(self) -> bool:
        """Whether it is seen to go to and fro."""
        first, second, third = self.tracked
        before, after = second - first, third - second
        turned_back = (before * after.conjugate()).real < 0
        return turned_back and min(abs(before), abs(after)) > _QUICK_M_S * TICK_S
