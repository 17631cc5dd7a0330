"""Laying the table. Places are x + iy in metres, from the floor under the seated avatar's eye."""

from typing import NamedTuple

import numpy as np

from taskgaze.routines.kitchen.things import THINGS, Thing

JARS = "peanut butter", "jelly"
DISTRACTORS = {
    "apple": Thing("#9ac020", 0.036, 0.036, 0.072),
    "orange": Thing("#f06a10", 0.036, 0.036, 0.072),
    "tea": Thing("#404a80", 0.035, 0.035, 0.06),
}
_EYE_ABOVE_M, _GAP_M, _TRIES = 0.48, 0.012, 40

Disc = tuple[complex, float]


class _Plot(NamedTuple):
    """Where a thing may go, how tall it is with its load, and what more room it needs."""

    x_m: tuple[float, float]
    y_m: tuple[float, float]
    height_m: float = 0.0
    annex: Disc = (0j, 0.0)


_LEFT_HAND, _RIGHT_HAND, _LID_ROOM = (-0.22, 0.42), (-0.42, 0.1), (-0.11 + 0j, 0.05)
_PLOTS = {
    "plate": _Plot((0.33, 0.42), (-0.15, 0.15)),
    **{jar: _Plot((0.38, 0.58), (-0.26, 0.32), 0.1, _LID_ROOM) for jar in JARS},
    "coaster": _Plot((0.35, 0.58), _RIGHT_HAND, THINGS["bottle"].height_m),
    "napkin": _Plot((0.28, 0.5), _RIGHT_HAND, 0.09),  # as if tall, which leaves room for the blade
    "cup": _Plot((0.3, 0.55), _RIGHT_HAND, THINGS["cup"].height_m),
    "bread": _Plot((0.28, 0.55), _LEFT_HAND, THINGS["bread"].height_m),
    **{name: _Plot((0.28, 0.68), (-0.52, 0.52), 0.072) for name in DISTRACTORS},
}


def lay_table(rng: np.random.Generator) -> dict[str, complex]:
    """Place everything at random, within a hand's reach, so that nothing hides another's foot."""
    while not (places := _try_to_lay(rng)):
        pass
    lids = {f"{jar} lid": places[jar] for jar in JARS}
    return places | lids | {"knife": places["napkin"], "bottle": places["coaster"]}


def _try_to_lay(rng: np.random.Generator) -> dict[str, complex]:
    places: dict[str, complex] = {}
    feet: list[Disc] = []
    hidden: list[Disc] = []
    for name, plot in _PLOTS.items():
        radius_m = (THINGS | DISTRACTORS)[name].half_width_m
        stretches = np.linspace(1, _EYE_ABOVE_M / (_EYE_ABOVE_M - plot.height_m), 4).tolist()
        for _ in range(_TRIES):
            place = complex(rng.uniform(*plot.x_m), rng.uniform(*plot.y_m))
            foot = [(place, radius_m), (place + plot.annex[0], plot.annex[1])]
            shadow = [(place * each, radius_m * each) for each in stretches]
            if _apart(foot, feet + hidden) and _apart(shadow, feet):
                places[name] = place
                feet += foot
                hidden += shadow
                break
        else:
            return {}
    return places


def _apart(some: list[Disc], others: list[Disc]) -> bool:
    return all(abs(a - b) > a_m + b_m + _GAP_M for a, a_m in some for b, b_m in others)
