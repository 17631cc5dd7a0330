"""Every direction round the robot, in cells of equal area that are fixed to the world."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil, degrees, pi, sqrt, tan

import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array
from taskgaze.beliefs.coverage import SEEN_SHARE
from taskgaze.geometry.angles import head_axes, to_rays, wrap
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View

NARROWEST_VIEW_RAD = np.radians(4.0)  # which takes 65,000 cells
_CELLS_A_VIEW = 5
_ANYWHERE = 0.05  # the share of a prior that is spread over the whole sphere


@dataclass(frozen=True, eq=False)
class Sphere:
    """A Fibonacci lattice, fine enough that all of a cell is in the image if its centre well is.

    Attributes:
        lens: What a look takes in.
        aims_rad: The cells' (n, 2) bearings and tilts. A bearing is a pan plus the base's yaw.
        rays: The same, as (n, 3) unit vectors.
        names: What each is called.
        step_rad: The distance between neighbours.
    """

    lens: Lens
    aims_rad: Array
    rays: Array
    names: tuple[str, ...]
    step_rad: float

    def shown(self, view: View) -> NDArray[np.bool_]:
        """Say which cells a frame shows whole."""
        axes = head_axes(view.pan_rad + view.odometry.yaw_rad, view.tilt_rad)
        return shows(self.lens, axes @ self.rays.T)

    def prior(self, rises_m: tuple[float, float], distances_m: tuple[float, float]) -> Array:
        """Return each cell's share of things spread evenly over those heights and distances.

        Heights are measured from the camera's, and distances along the ground.
        """
        tilts_rad = np.arctan2(np.linspace(*rises_m, 16)[:, None], np.linspace(*distances_m, 16))
        bands_rad = np.linspace(-pi / 2, pi / 2, 181)
        offsets = (bands_rad[:, None] - tilts_rad.ravel()) / np.radians(3.0)
        by_tilt = np.interp(self.aims_rad[:, 1], bands_rad, np.exp(-0.5 * offsets**2).sum(axis=1))
        density = by_tilt / np.maximum(np.cos(self.aims_rad[:, 1]), 0.1) + 1e-12
        shares: Array = (1 - _ANYWHERE) * density / density.sum() + _ANYWHERE / len(density)
        return shares


def shows(lens: Lens, rays: Array) -> NDArray[np.bool_]:
    """Say which of (3, …) rays in the head's frame lie well inside the image."""
    ahead, left, up = rays
    across, above = (SEEN_SHARE * tan(fov / 2) for fov in (lens.hfov_rad, lens.vfov_rad))
    inside: NDArray[np.bool_] = (np.abs(left) <= across * ahead) & (np.abs(up) <= above * ahead)
    return inside


@lru_cache(maxsize=8)
def sphere_for(lens: Lens) -> Sphere:
    """Return the lattice that suits a lens."""
    step_rad = min(lens.hfov_rad, lens.vfov_rad) / _CELLS_A_VIEW
    turns = np.arange(count := ceil(4 * pi / step_rad**2)) + 0.5
    aims_rad = np.column_stack([wrap(pi * (3 - sqrt(5)) * turns), np.arcsin(2 * turns / count - 1)])
    names = (f"bearing {degrees(b):.0f}°, tilt {degrees(t):.0f}°" for b, t in aims_rad.tolist())
    return Sphere(lens, aims_rad, to_rays(aims_rad), tuple(names), step_rad)
