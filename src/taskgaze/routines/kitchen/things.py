"""What the things on the table look like, and which pixels show each."""

from functools import cache
from typing import NamedTuple

import numpy as np

from taskgaze.arrays import Image

TABLE_M = 0.72  # the height of its top


class Thing(NamedTuple):
    """A colour that nothing else has, and a size. Depth runs away from the viewer."""

    colour: str
    half_depth_m: float
    half_width_m: float
    height_m: float


THINGS = {
    "plate": Thing("#f0f0f0", 0.11, 0.11, 0.006),
    "bread": Thing("#ecd596", 0.042, 0.042, 0.024),
    "peanut butter": Thing("#d98a1e", 0.04, 0.04, 0.085),
    "peanut butter lid": Thing("#d42a2a", 0.041, 0.041, 0.014),
    "jelly": Thing("#6a1f8a", 0.04, 0.04, 0.085),
    "jelly lid": Thing("#e8d820", 0.041, 0.041, 0.014),
    "knife": Thing("#20b0a8", 0.045, 0.012, 0.014),  # its handle
    "napkin": Thing("#8fd08a", 0.07, 0.07, 0.001),
    "cup": Thing("#3f7fe0", 0.04, 0.04, 0.09),
    "bottle": Thing("#1f7a30", 0.03, 0.03, 0.17),
    "coaster": Thing("#e890b8", 0.052, 0.052, 0.001),
}
COLOURS = {name: thing.colour for name, thing in THINGS.items()}
COLOURS |= {"table": "#a9744a", "hand": "#e6b38c", "drink": "#5a1420"}
CODES = {name: code for code, name in enumerate(COLOURS)}
_UNKNOWN, _LEVELS, _NEAR_ENOUGH = len(CODES), 255, 0.018


def classify(rgb: Image) -> Image:
    """Return each pixel's entry in `CODES`. Shares of red and green do not change with shading."""
    red, green, blue = rgb.astype(np.float32).transpose(2, 0, 1)
    scale = _LEVELS / (red + green + blue + 1e-3)
    codes: Image = _code_table()[(red * scale).astype(np.uint8), (green * scale).astype(np.uint8)]
    return codes


@cache
def _code_table() -> Image:
    known = np.array([[*bytes.fromhex(colour[1:])] for colour in COLOURS.values()], float)
    red, green, _ = (known / known.sum(axis=1, keepdims=True)).T
    shares = (np.arange(_LEVELS + 1)[:, None] + 0.5) / _LEVELS
    distances = np.hypot((shares - red)[:, None], shares - green)
    is_near = distances.min(axis=-1) < _NEAR_ENOUGH
    return np.where(is_near, distances.argmin(axis=-1), _UNKNOWN).astype(np.uint8)
