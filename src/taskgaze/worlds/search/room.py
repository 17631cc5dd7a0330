"""A room with furniture all round, and small things on it or on the floor."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import atan2, ceil, radians

import numpy as np

from taskgaze.arrays import Array

THING_HEIGHT_M = 0.24
SURFACES_M = {  # the heights at which each kind of furniture can hold something
    "floor": (0.0,),
    "table": (0.75,),
    "counter": (0.9,),
    "shelves": (0.3, 0.7, 1.1, 1.5, 1.9),
}
DISTANCES_M = (1.5, 4.0)
_BAY_RAD = radians(30)


@dataclass(frozen=True)
class Furniture:
    """What stands in one bay of the room."""

    kind: str
    bearing_rad: float
    distance_m: float
    half_width_rad: float


@dataclass(frozen=True)
class Thing:
    """An object, which stands at a height."""

    label: str
    bearing_rad: float
    distance_m: float
    height_m: float

    def aim_rad(self, eye_m: float) -> Array:
        """Return the pan and tilt of its middle, from a camera at that height."""
        rise_m = self.height_m + THING_HEIGHT_M / 2 - eye_m
        return np.array([self.bearing_rad, atan2(rise_m, self.distance_m)])


def furnish(bearings_rad: tuple[float, float], rng: np.random.Generator) -> list[Furniture]:
    """Give each bay between those bearings any kind of furniture, at any distance."""
    right_rad, left_rad = bearings_rad
    bays = ceil((left_rad - right_rad) / _BAY_RAD)
    width_rad = (left_rad - right_rad) / bays
    return [
        Furniture(
            str(rng.choice(list(SURFACES_M))),
            right_rad + (bay + 0.5) * width_rad,
            rng.uniform(*DISTANCES_M),
            0.45 * width_rad,
        )
        for bay in range(bays)
    ]


def put_down(label: str, furniture: Sequence[Furniture], rng: np.random.Generator) -> Thing:
    """Place a thing on any surface of any bay."""
    under = furniture[int(rng.integers(len(furniture)))]
    bearing_rad = under.bearing_rad + 0.9 * rng.uniform(-1, 1) * under.half_width_rad
    return Thing(label, bearing_rad, under.distance_m, float(rng.choice(SURFACES_M[under.kind])))
