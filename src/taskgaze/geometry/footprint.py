"""The patch of level ground that a view takes in."""

from functools import lru_cache
from math import cos, sin

import numpy as np

from taskgaze.arrays import Array
from taskgaze.geometry.angles import head_axes
from taskgaze.geometry.lens import Lens
from taskgaze.jit import inlined

EVERYWHERE = np.empty((0, 3))


@lru_cache(maxsize=1024)  # an arbiter may ask about the same views at every step
def footprint(lens: Lens, pan_rad: float, tilt_rad: float, drop_m: float) -> Array:
    """Return rows (a, b, c) with a x + b y + c ≥ 0 for all that is seen, `drop_m` below the eye."""
    across, up = lens.hfov_rad / 2, lens.vfov_rad / 2
    inward_normals = np.array(
        [
            [sin(across), cos(across), 0.0],
            [sin(across), -cos(across), 0.0],
            [sin(up), 0.0, cos(up)],
            [sin(up), 0.0, -cos(up)],
        ]
    )
    lines: Array = inward_normals @ head_axes(pan_rad, tilt_rad) * np.array([1.0, 1.0, -drop_m])
    return lines


@inlined
def covers(patch: Array, sight_m: float, x_m: float, y_m: float) -> bool:
    """Say whether a point is inside a footprint and near enough to make out."""
    inside = x_m * x_m + y_m * y_m <= sight_m * sight_m
    for side in range(len(patch)):
        inside &= patch[side, 0] * x_m + patch[side, 1] * y_m + patch[side, 2] >= 0
    return inside
