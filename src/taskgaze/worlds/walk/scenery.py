"""Building a street in PyBullet."""

from cmath import rect

import numpy as np

from taskgaze.behaviours.walking.rules import HALF_WIDTH_M
from taskgaze.routines.litter import LITTER_HEIGHT_M
from taskgaze.routines.obstacles import OBSTACLE_RADIUS_M
from taskgaze.worlds.meshes import Mesh, ball, box, lathe, quads
from taskgaze.worlds.stage import Stage
from taskgaze.worlds.walk.plan import COLOURS
from taskgaze.worlds.walk.street import Places, Street

_KERB_M, _LAWN_M = 0.12, 90.0
_NODES_A_SLAB, _SLABS_A_BODY = 3, 8  # the renderer skips whole bodies that are out of view
_HOUSE_EVERY_M, _WALLS = 7.0, ("#e8c9a0", "#d99a6c", "#efdcae", "#c9826b")


def build_street(stage: Stage, street: Street, rng: np.random.Generator) -> list[int]:
    """Add the ground, the items and the houses; return the body of each piece of litter."""
    line = street.centre_line
    x0, x1 = line.real.min() - _LAWN_M, line.real.max() + _LAWN_M
    y0, y1 = line.imag.min() - _LAWN_M, line.imag.max() + _LAWN_M
    _pave(stage, street)
    bollard = ball(OBSTACLE_RADIUS_M, sides=18)
    for place in street.obstacles:
        stage.add(bollard, COLOURS["obstacles"], _at(place))
    carton = box(0.2, 0.12, LITTER_HEIGHT_M, top_share=(0.8, 0.7))
    litter = [
        stage.add(carton, COLOURS["litter"], _at(place), rng.uniform(0, np.pi))
        for place in street.litter
    ]
    _add_houses(stage, street, rng)
    lawn = quads([[(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)]])
    stage.add(lawn, "#6fae54", (0, 0, -0.01))
    return litter


def _pave(stage: Stage, street: Street) -> None:
    inner_m = HALF_WIDTH_M - _KERB_M
    kerbs = [_slabs(street, -HALF_WIDTH_M, -inner_m), _slabs(street, inner_m, HALF_WIDTH_M)]
    right, left = _slabs(street, -inner_m, 0.0), _slabs(street, 0.0, inner_m)
    for first in range(0, len(right), _SLABS_A_BODY):
        last = first + _SLABS_A_BODY
        even, odd = slice(first, last, 2), slice(first + 1, last, 2)
        stage.add(_flat([kerb[first:last] for kerb in kerbs]), "#dedcd6")
        stage.add(_flat([right[even], left[odd]]), "#b9b7b2")
        stage.add(_flat([left[even], right[odd]]), "#aeaca8")


def _slabs(street: Street, right_m: float, left_m: float) -> Places:
    """Return the (slabs, 4) corners of a strip of paving, anticlockwise."""
    right, left = street.strip(right_m, left_m)[::_NODES_A_SLAB].T
    return np.column_stack([right[:-1], right[1:], left[1:], left[:-1]])


def _flat(slabs: list[Places]) -> Mesh:
    corners = np.concatenate(slabs)
    return quads(np.stack([corners.real, corners.imag, np.zeros(corners.shape)], axis=-1))


def _add_houses(stage: Stage, street: Street, rng: np.random.Generator) -> None:
    """Line the left side with houses and trees, so that motion shows in the video."""
    walls, roof = box(4.2, 4.0, 2.7), box(4.6, 4.6, 1.4, top_share=(0.9, 0.02))
    door, trunk = box(0.9, 0.1, 2.0), lathe([(0.13, 0), (0.1, 1.5)], sides=6)
    crown = ball(0.85, sides=10)
    for along_m in np.arange(0.0, street.length_m + 2 * _HOUSE_EVERY_M, _HOUSE_EVERY_M):
        house, yaw_rad = street.place(along_m, 8.5)
        stage.add(walls, _WALLS[rng.integers(len(_WALLS))], _at(house), yaw_rad)
        stage.add(roof, "#8f4a35", _at(house, 2.7), yaw_rad)
        stage.add(door, "#6b4226", _at(house - 2j * rect(1, yaw_rad)), yaw_rad)
        tree, _ = street.place(along_m + _HOUSE_EVERY_M / 2, rng.uniform(3.5, 5.0))
        stage.add(trunk, "#7a5230", _at(tree))
        stage.add(crown, "#3f8a3c", _at(tree, 1.3))


def _at(place: complex, height_m: float = 0.0) -> tuple[float, float, float]:
    return place.real, place.imag, height_m
