"""What each turn was worth to each behaviour, at every stride of a trail.

The values are the walking behaviours' own, so the weights that are fitted to them are importances.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from taskgaze.arrays import Array, Indices
from taskgaze.behaviours.walking.learning import values_for
from taskgaze.behaviours.walking.rules import WalkRules
from taskgaze.behaviours.walking.values import look_up
from taskgaze.errors import InputError
from taskgaze.experiments.rewards.trail import Trail
from taskgaze.geometry.angles import wrap
from taskgaze.routines.ground import SIGHT_M
from taskgaze.worlds.walk.street import Places

BEHAVIOURS = ("pavement", "obstacles", "litter")
DISCOUNTS = (0.2, 0.6, 0.8, 0.9, 0.95)  # each doubles the horizon
TURNS_RAD = np.radians(np.arange(-90, 91, 15.0))  # people turn more sharply than the avatar does
_PATH_AHEAD_M = 1.0
_MAX_PAIRS = 1_000_000


@dataclass(frozen=True)
class Choices:
    """The turns that were made, and the (behaviours, discounts, strides, turns) values on offer."""

    turns_rad: Array
    q: Array

    @classmethod
    def of(cls, trail: Trail, rules: WalkRules) -> "Choices":
        """Value a turn as a stride straight on from the turned pose."""
        if (
            len(trail.places) * sum(map(len, (trail.litter, trail.obstacles, trail.path)))
            > _MAX_PAIRS
        ):
            raise InputError(
                f"A walk's strides times its objects and path points exceed the limit of "
                f"{_MAX_PAIRS:,}; split it into shorter walks."
            )
        facing_rad = trail.headings_rad[:-1, None] + TURNS_RAD
        q = np.zeros((len(BEHAVIOURS), len(DISCOUNTS), *facing_rad.shape))
        things = _lanes(trail, facing_rad), *_objects(trail, facing_rad)
        noise = rules.heading_noise_rad, rules.position_noise_m
        for row, name, (strides, states) in zip(q, BEHAVIOURS, things, strict=True):
            for values, discount in zip(row, DISCOUNTS if len(strides) else (), strict=False):
                table = values_for(name, *noise, discount)
                straight_on = look_up(table._replace(q=table.q[:1]), states.reshape(-1, 2))
                np.add.at(values, strides, straight_on.reshape(len(strides), -1))
        return cls(trail.turns_rad, q - q.max(axis=-1, keepdims=True))

    @classmethod
    def joined(cls, parts: Iterable["Choices"]) -> "Choices":
        """Put several trails' strides together."""
        turns_rad, q = zip(*((part.turns_rad, part.q) for part in parts), strict=True)
        return cls(np.concatenate(turns_rad), np.concatenate(q, axis=2))


def _objects(trail: Trail, facing_rad: Array) -> Iterable[tuple[Indices, Array]]:
    """Yield, for obstacles and then litter, the stride and (turns, 2) states of each one near."""
    for places, present in ((trail.obstacles, 1.0), (trail.litter, trail.litter_left)):
        offsets = places - trail.places[:-1, None]
        strides, things = np.nonzero(present * (abs(offsets) <= SIGHT_M))
        seen = offsets[strides, things, None] * np.exp(-1j * facing_rad[strides])
        yield strides, np.stack([seen.real, seen.imag], axis=-1)


def _lanes(trail: Trail, facing_rad: Array) -> tuple[Indices, Array]:
    """Return each stride's offset and headings on the straight way to the path a little ahead."""
    path, places = trail.path[np.diff(trail.path, prepend=np.nan) != 0], trail.places[:-1]
    if len(path) < 2:
        return np.empty(0, np.int64), np.empty(0)
    along_m = np.concatenate([[0.0], np.cumsum(abs(np.diff(path)))])
    foot_m = _foot_m(path, along_m, places)
    if foot_m[-1] < foot_m[0]:
        path, along_m, foot_m = path[::-1], along_m[-1] - along_m[::-1], along_m[-1] - foot_m
    from_m = np.minimum(foot_m, along_m[-1] - _PATH_AHEAD_M)
    foot, ahead = (np.interp(each, along_m, path) for each in (from_m, from_m + _PATH_AHEAD_M))
    direction_rad = np.angle(ahead - foot)
    offset_m = ((places - foot) * np.exp(-1j * direction_rad)).imag
    states = np.broadcast_arrays(offset_m[:, None], wrap(facing_rad - direction_rad[:, None]))
    return np.arange(len(places)), np.stack(states, axis=-1)


def _foot_m(path: Places, along_m: Array, places: Places) -> Array:
    """Return how far along the path the nearest point to each place is."""
    legs, offsets = np.diff(path), places[:, None] - path[:-1]
    shares = (offsets / legs).real.clip(0, 1)
    leg = abs(offsets - shares * legs).argmin(axis=1)
    foot_m: Array = along_m[leg] + shares[np.arange(len(places)), leg] * abs(legs[leg])
    return foot_m
