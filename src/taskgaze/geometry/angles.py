"""Pan and tilt, and the directions that they stand for."""

from math import cos, pi, sin
from typing import TypeVar

import numpy as np

from taskgaze.arrays import Array

Angle = TypeVar("Angle", float, Array)


def wrap(angle_rad: Angle) -> Angle:
    """Return the same direction within [−π, π)."""
    return (angle_rad + pi) % (2 * pi) - pi


def to_rays(aims_rad: Array) -> Array:
    """Turn (…, 2) pans and tilts into (…, 3) unit vectors."""
    pan, tilt = aims_rad[..., 0], aims_rad[..., 1]
    rays, level = np.empty((*pan.shape, 3)), np.cos(tilt)
    rays[..., 0], rays[..., 1], rays[..., 2] = (
        level * np.cos(pan),
        level * np.sin(pan),
        np.sin(tilt),
    )
    return rays


def to_aims(rays: Array) -> Array:
    """Turn (…, 3) vectors of any length into (…, 2) pans and tilts."""
    x, y, z = rays[..., 0], rays[..., 1], rays[..., 2]
    return np.stack([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))], -1)


def head_axes(pan_rad: float, tilt_rad: float) -> Array:
    """Return the head's forward, left and up axes, as rows, in the base frame."""
    cp, sp, ct, st = cos(pan_rad), sin(pan_rad), cos(tilt_rad), sin(tilt_rad)
    return np.array([[ct * cp, ct * sp, st], [-sp, cp, 0.0], [-st * cp, -st * sp, ct]])
