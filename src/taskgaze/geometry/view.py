"""One frame's geometry: where the camera stood and pointed when it was captured."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from taskgaze.arrays import Array
from taskgaze.geometry.angles import head_axes, to_aims, to_rays
from taskgaze.geometry.lens import Lens
from taskgaze.records import Odometry


@dataclass(frozen=True)
class View:
    """A lens on a head, `height_m` above the origin of a base that stands at `odometry`."""

    lens: Lens
    pan_rad: float
    tilt_rad: float
    height_m: float = 0.0
    odometry: Odometry = Odometry()  # noqa: RUF009 (frozen)

    @cached_property
    def axes(self) -> Array:
        """The head's forward, left and up axes, as rows, in the base frame."""
        return head_axes(self.pan_rad, self.tilt_rad)

    def rays(self, pixels_px: Array) -> Array:
        """Turn (…, 2) pixels into (…, 3) rays in the base frame, not of unit length."""
        return self.lens.rays(pixels_px) @ self.axes

    def aims_rad(self, pixels_px: Array) -> Array:
        """Turn (…, 2) pixels into the pans and tilts that would centre them."""
        return to_aims(self.rays(pixels_px))

    def pixels_of_aims(self, aims_rad: Array) -> Array:
        """Turn (…, 2) pans and tilts into pixels; those behind the camera give NaN."""
        return self.lens.pixels(to_rays(aims_rad) @ self.axes.T)

    def pixels_of_points(self, points_m: Array) -> Array:
        """Turn (…, 3) points in the base frame into pixels; those behind the camera give NaN."""
        return self.lens.pixels((points_m - (0.0, 0.0, self.height_m)) @ self.axes.T)

    def ground_points_m(self, pixels_px: Array, above_m: float = 0.0) -> Array:
        """Return the (…, 2) x and y where pixels' rays meet a level plane, or NaN if they miss."""
        rays = self.rays(pixels_px)
        descent = np.where(rays[..., 2:] < 0, -rays[..., 2:], np.nan)
        return rays[..., :2] * (self.height_m - above_m) / descent


def view_between(views: Sequence[View], index: float) -> View:
    """Return the view at a fractional index of a head's history, or its last beyond the end."""
    whole, part = divmod(index, 1)
    before, after = (views[min(int(whole) + n, len(views) - 1)] for n in (0, 1))
    return replace(
        before,
        pan_rad=before.pan_rad + part * (after.pan_rad - before.pan_rad),
        tilt_rad=before.tilt_rad + part * (after.tilt_rad - before.tilt_rad),
    )
