"""What one frame shows, packed so that compiled loops can test many directions against it."""

from math import atan2, cos, exp, pi, sin

import numpy as np

from taskgaze.arrays import Array
from taskgaze.jit import compiled

_BLINK_S = 0.08  # a detector's misses come in runs, so frames this close are one piece of evidence
_LEAST_MISS_CHANCE = 0.15


@compiled
def window(pan_rad: float, tilt_rad: float, tan_across: float, tan_up: float) -> Array:
    """Pack a pose with the tangents of the half-angles of the part of the image that counts."""
    level, rise = cos(tilt_rad), sin(tilt_rad)
    corner_ahead = level - tan_up * abs(rise)
    widest_rad = atan2(tan_across, corner_ahead) if corner_ahead > 0 else pi
    return np.array([pan_rad, widest_rad, level, rise, tan_across, tan_up])


@compiled
def turn(angle_rad: float) -> float:
    """Return the same direction within ±π."""
    return angle_rad if abs(angle_rad) <= pi else (angle_rad + pi) % (2 * pi) - pi


@compiled
def shows(shown: Array, pan_rad: float, tilt_rad: float) -> bool:
    """Say whether a direction lies in a window."""
    pan_rad = turn(pan_rad - shown[0])
    if abs(pan_rad) > shown[1]:
        return False
    level, rise = cos(tilt_rad), sin(tilt_rad)
    ahead = level * cos(pan_rad)
    depth, up = shown[2] * ahead + shown[3] * rise, shown[2] * rise - shown[3] * ahead
    return bool(abs(level * sin(pan_rad)) <= shown[4] * depth and abs(up) <= shown[5] * depth)


@compiled
def miss_chance(since_examined_s: float) -> float:
    """Return the chance that a frame fails to report something which is in view."""
    return max(_LEAST_MISS_CHANCE, exp(-since_examined_s / _BLINK_S))
