"""A movement of the base, and what it does to things that stand still."""

from math import cos, sin
from typing import NamedTuple

from taskgaze.jit import also_compiled


class Stride(NamedTuple):
    """A turn and then a shift along the new axes, with the variances of their errors."""

    turn_rad: float
    forward_m: float
    left_m: float
    heading_variance_rad2: float = 0.0
    position_variance_m2: float = 0.0


@also_compiled
def carry(x_m: float, y_m: float, stride: Stride) -> tuple[float, float]:
    """Return where a point on the ground lies from the base after the stride."""
    c, s = cos(stride.turn_rad), sin(stride.turn_rad)
    return c * x_m + s * y_m - stride.forward_m, c * y_m - s * x_m - stride.left_m
