"""Shapes of few triangles. PyBullet's own round shapes have thousands, and render slowly."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from taskgaze.arrays import Array


@dataclass(frozen=True)
class Mesh:
    """Triangles, each anticlockwise as seen from outside."""

    vertices_m: Array
    normals: Array
    triangles: NDArray[np.int64]


def quads(corners_m: ArrayLike) -> Mesh:
    """Make flat faces from (n, 4, 3) corners, each set anticlockwise."""
    corners = np.asarray(corners_m, float)
    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    triangles = 4 * np.arange(len(corners))[:, None] + (0, 1, 2, 0, 2, 3)
    return Mesh(corners.reshape(-1, 3), normals.repeat(4, axis=0), triangles.reshape(-1, 3))


def box(length_m: float, width_m: float, height_m: float, top_share: ArrayLike = 1.0) -> Mesh:
    """Make a box that stands on the origin. A `top_share` below 1 narrows it in x and y."""
    base = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * (length_m / 2, width_m / 2)
    low = np.column_stack([base, np.zeros(4)])
    high = np.column_stack([base * top_share, np.full(4, height_m)])
    sides = np.stack([low, np.roll(low, -1, axis=0), np.roll(high, -1, axis=0), high], axis=1)
    return quads([*sides, high, low[::-1]])


def lathe(profile_m: ArrayLike, sides: int = 12) -> Mesh:
    """Spin (radius, height) points, listed from the bottom up, about the z axis."""
    profile = np.asarray(profile_m, float)
    around = np.exp(2j * np.pi * np.arange(sides) / sides)
    outwards = np.gradient(profile, axis=0)[:, ::-1] * (1, -1)

    def spin(points: Array) -> Array:
        rings = np.outer(points[:, 0], around).ravel()
        return np.column_stack([rings.real, rings.imag, points[:, 1].repeat(sides)])

    here = np.arange((len(profile) - 1) * sides)
    beside = here - here % sides + (here + 1) % sides
    triangles = np.column_stack([here, beside, beside + sides, here, beside + sides, here + sides])
    normals = spin(outwards / np.linalg.norm(outwards, axis=1, keepdims=True))
    return Mesh(spin(profile), normals, triangles.reshape(-1, 3))


def ball(radius_m: float, sides: int = 16) -> Mesh:
    """Make a ball that stands on the origin."""
    latitudes = np.linspace(0, np.pi, sides // 2 + 1)
    return lathe(radius_m * np.column_stack([np.sin(latitudes), 1 - np.cos(latitudes)]), sides)
