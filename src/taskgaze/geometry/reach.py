"""Which directions a head can bring into view, and the pose that does it best."""

from dataclasses import dataclass
from functools import cached_property
from math import tan

import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array
from taskgaze.geometry.angles import wrap
from taskgaze.geometry.lens import Lens


@dataclass(frozen=True)
class Reach:
    """A lens on a head with the given low and high limits of pan, then of tilt."""

    lens: Lens
    limits_rad: tuple[tuple[float, float], tuple[float, float]]

    @cached_property
    def middle_rad(self) -> float:
        """The pan halfway between the limits."""
        return sum(self.limits_rad[0]) / 2

    def unwrapped(self, aims_rad: Array) -> Array:
        """Write (…, 2) directions with the pan that lies nearest to the head's travel."""
        near = np.array(aims_rad, dtype=float)
        near[..., 0] = self.middle_rad + wrap(near[..., 0] - self.middle_rad)
        return near

    def poses_rad(self, aims_rad: Array) -> Array:
        """Return the poses within the limits that come nearest to (…, 2) directions."""
        poses: Array = np.clip(self.unwrapped(aims_rad), *np.transpose(self.limits_rad))
        return poses

    def shows(self, poses_rad: Array, aims_rad: Array, share: float = 1.0) -> NDArray[np.bool_]:
        """Say whether each pose has its direction within the middle `share` of the image."""
        pan, tilt = aims_rad[..., 0] - poses_rad[..., 0], aims_rad[..., 1]
        cos_pose, sin_pose = np.cos(poses_rad[..., 1]), np.sin(poses_rad[..., 1])
        ahead, left, rise = np.cos(tilt) * np.cos(pan), np.cos(tilt) * np.sin(pan), np.sin(tilt)
        depth, up = cos_pose * ahead + sin_pose * rise, cos_pose * rise - sin_pose * ahead
        across = np.abs(left) <= share * tan(self.lens.hfov_rad / 2) * depth
        shown: NDArray[np.bool_] = across & (
            np.abs(up) <= share * tan(self.lens.vfov_rad / 2) * depth
        )
        return shown

    def covers(self, aims_rad: Array, share: float = 1.0) -> NDArray[np.bool_]:
        """Say whether the head can bring each direction into the middle `share` of the image."""
        return self.shows(self.poses_rad(aims_rad), aims_rad, share)
