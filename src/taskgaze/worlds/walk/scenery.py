"""Building a street in PyBullet."""

from cmath import rect
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from taskgaze.behaviours.walking.rules import HALF_WIDTH_M
from taskgaze.routines.litter import LITTER_HEIGHT_M
from taskgaze.routines.obstacles import OBSTACLE_RADIUS_M
from taskgaze.worlds.meshes import Mesh, ball, box, lathe, quads
from taskgaze.worlds.stage import FAR_M, Stage
from taskgaze.worlds.walk.plan import COLOURS
from taskgaze.worlds.walk.street import Places, Street

_KERB_M, _LAWN_M = 0.12, 90.0
_NODES_A_SLAB, _SLABS_A_BODY = 3, 8  # the renderer skips whole bodies that are out of view
_HOUSE_EVERY_M, _WALLS = 7.0, ("#e8c9a0", "#d99a6c", "#efdcae", "#c9826b")
_STAGED_M = FAR_M + 15.0  # allows for a prop's size, and for the camera that follows the walker


class _Prop(NamedTuple):
    mesh: Mesh
    colour: str
    at_m: tuple[float, float, float] = (0.0, 0.0, 0.0)
    yaw_rad: float = 0.0

    @property
    def place(self) -> complex:
        x_m, y_m, _ = self.mesh.vertices_m.mean(axis=0) + self.at_m
        return complex(x_m, y_m)


class Scenery:
    """The ground, the items and the houses.

    Every body slows each picture, even from out of sight, so only those near the walker are staged.
    """

    def __init__(self, stage: Stage, street: Street, rng: np.random.Generator) -> None:
        bollard = ball(OBSTACLE_RADIUS_M, sides=18)
        carton = box(0.2, 0.12, LITTER_HEIGHT_M, top_share=(0.8, 0.7))
        props = [
            *_paving(street),
            *(_Prop(bollard, COLOURS["obstacles"], _at(place)) for place in street.obstacles),
        ]
        self._first_litter = len(props)
        props += [
            _Prop(carton, COLOURS["litter"], _at(place), rng.uniform(0, np.pi))
            for place in street.litter
        ]
        self._stage, self._props = stage, [*props, *_houses(street, rng)]
        self._places = np.array([prop.place for prop in self._props])
        self._bodies: dict[int, int] = {}
        self.follow(0j)
        stage.add(_lawn(street), "#6fae54", (0, 0, -0.01))

    def follow(self, walker: complex) -> None:
        """Stage what can be seen from around that place, and clear away the rest."""
        near = set(np.flatnonzero(abs(self._places - walker) < _STAGED_M).tolist())
        for number in self._bodies.keys() - near:
            self._stage.removeBody(self._bodies.pop(number))
        for number in sorted(near - self._bodies.keys()):
            self._bodies[number] = self._stage.add(*self._props[number])

    def pick_up(self, piece: int) -> None:
        """Leave that piece of litter out, from the next `follow` on."""
        self._places[self._first_litter + piece] = np.inf


def _lawn(street: Street) -> Mesh:
    line = street.centre_line
    x0, x1 = line.real.min() - _LAWN_M, line.real.max() + _LAWN_M
    y0, y1 = line.imag.min() - _LAWN_M, line.imag.max() + _LAWN_M
    return quads([[(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)]])


def _paving(street: Street) -> Iterator[_Prop]:
    inner_m = HALF_WIDTH_M - _KERB_M
    kerbs = [_slabs(street, -HALF_WIDTH_M, -inner_m), _slabs(street, inner_m, HALF_WIDTH_M)]
    right, left = _slabs(street, -inner_m, 0.0), _slabs(street, 0.0, inner_m)
    for first in range(0, len(right), _SLABS_A_BODY):
        last = first + _SLABS_A_BODY
        even, odd = slice(first, last, 2), slice(first + 1, last, 2)
        yield _Prop(_flat([kerb[first:last] for kerb in kerbs]), "#dedcd6")
        yield _Prop(_flat([right[even], left[odd]]), "#b9b7b2")
        yield _Prop(_flat([left[even], right[odd]]), "#aeaca8")


def _slabs(street: Street, right_m: float, left_m: float) -> Places:
    """Return the (slabs, 4) corners of a strip of paving, anticlockwise."""
    right, left = street.strip(right_m, left_m)[::_NODES_A_SLAB].T
    return np.column_stack([right[:-1], right[1:], left[1:], left[:-1]])


def _flat(slabs: list[Places]) -> Mesh:
    corners = np.concatenate(slabs)
    return quads(np.stack([corners.real, corners.imag, np.zeros(corners.shape)], axis=-1))


def _houses(street: Street, rng: np.random.Generator) -> Iterator[_Prop]:
    """Line the left side with houses and trees, so that motion shows in the video."""
    walls, roof = box(4.2, 4.0, 2.7), box(4.6, 4.6, 1.4, top_share=(0.9, 0.02))
    door, trunk = box(0.9, 0.1, 2.0), lathe([(0.13, 0), (0.1, 1.5)], sides=6)
    crown = ball(0.85, sides=10)
    for along_m in np.arange(0.0, street.length_m + 2 * _HOUSE_EVERY_M, _HOUSE_EVERY_M):
        house, yaw_rad = street.place(along_m, 8.5)
        yield _Prop(walls, _WALLS[rng.integers(len(_WALLS))], _at(house), yaw_rad)
        yield _Prop(roof, "#8f4a35", _at(house, 2.7), yaw_rad)
        yield _Prop(door, "#6b4226", _at(house - 2j * rect(1, yaw_rad)), yaw_rad)
        tree, _ = street.place(along_m + _HOUSE_EVERY_M / 2, rng.uniform(3.5, 5.0))
        yield _Prop(trunk, "#7a5230", _at(tree))
        yield _Prop(crown, "#3f8a3c", _at(tree, 1.3))


def _at(place: complex, height_m: float = 0.0) -> tuple[float, float, float]:
    return place.real, place.imag, height_m
