"""The true state of the table, and what a hand's work does to it."""

from collections import defaultdict

import numpy as np

from taskgaze.behaviours.kitchen.rules import TICK_S, Feel
from taskgaze.routines.kitchen.things import THINGS
from taskgaze.worlds.sandwich.layout import JARS, lay_table

SLICES = {"left slice": 0.047j, "right slice": -0.047j}  # from the plate's centre
LIDS = {f"{jar} lid": jar for jar in JARS}
_SEATS = {
    "bread": "plate",
    "knife": "napkin",
    "bottle": "coaster",
    "right slice": "left slice",
    **LIDS,
}
_WORK_S = {"unscrew": 3.0, "screw": 2.6, "scoop": 2.0, "spread": 5.0}
_HANDLING_S, _VARIETY = 0.4, 0.3
_FILL_S, _FULL_ENOUGH = 4.0, 0.7


class Kitchen:
    """Things move only while a hand holds them.

    Attributes:
        places: Where each thing stands, or last stood. The slices appear once on the plate.
        held: What each hand holds, by side.
        seated: The things that have been put where they belong, the lids from the start.
        load: The filling that is on the knife.
        spreads: The filling of each slice, and the share of it that is spread.
        level: The drink poured, as a share of the cup.
    """

    def __init__(self, tolerance_m: float, rng: np.random.Generator) -> None:
        self.places = lay_table(rng)
        self.held: dict[str, str] = {}
        self.seated = {*LIDS, "knife", "bottle"}
        self.load = ""
        self.spreads: dict[str, tuple[str, float]] = {}
        self.level = 0.0
        self._tolerance_m, self._tight = tolerance_m, set(JARS)
        self._worked_s: dict[tuple[str, str], float] = defaultdict(float)
        self._needs_s = {
            (verb, thing): usual_s * rng.uniform(1 - _VARIETY, 1 + _VARIETY)
            for verb, usual_s in _WORK_S.items()
            for thing in (SLICES if verb == "spread" else JARS)
        }

    @property
    def sandwich_is_made(self) -> bool:
        """Both fillings are between the slices, the jars are shut, and the knife is put away."""
        fillings = {filling for filling, share in self.spreads.values() if share == 1}
        return fillings == self._tight == {*JARS} and {"right slice", "knife"} <= self.seated

    @property
    def drink_is_poured(self) -> bool:
        """The cup is full and has not run over, and the bottle is put away."""
        return _FULL_ENOUGH <= self.level <= 1 and "bottle" in self.seated

    def work(self, side: str, verb: str, at: complex) -> Feel:
        """Spend a tick at a place."""
        held = self.held.get(side, "")
        near = (
            t for t in self._open_to(verb, held) if abs(self.places[t] - at) <= self._tolerance_m
        )
        thing = held if verb == "release" else next(near, "")
        if not thing:
            return Feel.MISSED
        if verb == "pour":
            self.level = round(self.level + TICK_S / _FILL_S, 9)
            return Feel.WORKING
        self._worked_s[verb, thing] += TICK_S
        share = min(self._worked_s[verb, thing] / self._needs_s.get((verb, thing), _HANDLING_S), 1)
        if verb == "spread":
            self.spreads[thing] = self.load, share
        if share < 1:
            return Feel.WORKING
        del self._worked_s[verb, thing]
        self._finish(side, verb, thing, at)
        return Feel.DONE

    def top_m(self, at: complex) -> float:
        """Return the height above the table of whatever stands at a place."""
        heights_m = [
            thing.height_m
            + (THINGS[LIDS[name]].height_m if name in LIDS.keys() & self.seated else 0)
            for name, thing in THINGS.items()
            if name not in self.held.values() and abs(self.places[name] - at) < 0.05
        ]
        return max(heights_m, default=0.0)

    def _open_to(self, verb: str, held: str) -> list[str]:
        """Return the things to which a hand that holds this can do that."""
        shut = [jar for lid, jar in LIDS.items() if lid in self.seated]
        loose = [lid for lid, jar in LIDS.items() if jar not in self._tight]
        bread = "right slice" if "bread" in self.seated else "bread"
        possible = {
            ("grasp", ""): [bread, "knife", "bottle", *loose],
            ("unscrew", ""): [jar for jar in shut if jar in self._tight],
            ("screw", ""): [jar for jar in shut if jar not in self._tight],
            ("scoop", "knife"): [jar for jar in JARS if jar not in shut],
            ("spread", "knife"): [*SLICES] if self.load and "bread" in self.seated else [],
            ("pour", "bottle"): ["cup"],
            **{("place", thing): [seat] for thing, seat in _SEATS.items()},
        }
        return [each for each in possible.get((verb, held), ()) if each not in self.held.values()]

    def _finish(self, side: str, verb: str, thing: str, at: complex) -> None:
        if verb == "grasp":
            self.held[side] = thing
            self.seated.discard(thing)
        elif verb == "release":
            self.places[self.held.pop(side)] = at
        elif verb == "place":
            put = self.held.pop(side)
            self.places[put] = self.places[thing]
            self.seated.add(put)
            if put == "bread":
                self.places |= {name: self.places[thing] + by for name, by in SLICES.items()}
        elif verb in ("screw", "unscrew"):
            self._tight ^= {thing}
        else:
            self.load = thing if verb == "scoop" else ""
