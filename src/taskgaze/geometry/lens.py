"""The pinhole camera: pixels to rays and back, and what a view takes in."""

from dataclasses import dataclass
from functools import cached_property
from math import atan, tan

import numpy as np

from taskgaze.arrays import Array


@dataclass(frozen=True)
class Lens:
    """An undistorted camera with square pixels, centred on its axis.

    Rays are in the head's frame: x along the axis, y left, z up.
    """

    width_px: int
    height_px: int
    hfov_rad: float

    @cached_property
    def focal_px(self) -> float:
        """The focal length."""
        return self.width_px / 2 / tan(self.hfov_rad / 2)

    @cached_property
    def vfov_rad(self) -> float:
        """The vertical field of view."""
        return 2 * atan(self.height_px / 2 / self.focal_px)

    @cached_property
    def centre_px(self) -> Array:
        """The (u, v) of the axis."""
        return np.array([(self.width_px - 1) / 2, (self.height_px - 1) / 2])

    def rays(self, pixels_px: Array) -> Array:
        """Turn (…, 2) pixels into (…, 3) rays that are 1 long along the axis."""
        across = (self.centre_px - pixels_px) / self.focal_px
        return np.concatenate([np.ones_like(across[..., :1]), across], axis=-1)

    def pixels(self, rays: Array) -> Array:
        """Turn (…, 3) rays into (…, 2) pixels; those behind the camera give NaN."""
        depth = np.where(rays[..., :1] > 0, rays[..., :1], np.nan)
        return self.centre_px - self.focal_px * rays[..., 1:] / depth

    def p_in_view(self, views_rad: Array, aims_rad: Array, sd_rad: Array | float) -> Array:
        """Return the (v, n) chance that each of n things falls inside each of v views.

        Args:
            views_rad: (v, 2) poses of the head.
            aims_rad: (n, 2) mean directions of the things.
            sd_rad: Their standard deviations, positive, which broadcast to (n, 2).
        """
        from scipy.special import ndtr  # slow to import, and only some arbiters ask

        pan = aims_rad[:, 0] - views_rad[:, :1]
        level, rise = np.cos(aims_rad[:, 1]), np.sin(aims_rad[:, 1])
        cos_view, sin_view = np.cos(views_rad[:, 1:]), np.sin(views_rad[:, 1:])
        ahead, left = level * np.cos(pan), level * np.sin(pan)
        depth, up = cos_view * ahead + sin_view * rise, cos_view * rise - sin_view * ahead
        offsets = np.stack([np.arctan2(left, depth), np.arctan2(up, depth)], axis=-1)
        half = np.array([self.hfov_rad, self.vfov_rad]) / 2
        inside: Array = ndtr((half - offsets) / sd_rad) - ndtr((-half - offsets) / sd_rad)
        return inside[..., 0] * inside[..., 1]
