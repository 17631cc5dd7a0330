"""What an arbiter is given and what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours import Stakes
from taskgaze.geometry.lens import Lens
from taskgaze.robot import HeadSettings


@dataclass(frozen=True, slots=True)
class HeadModel:
    """The head as of the latest frame, and what it can do."""

    stamp_s: float
    pan_rad: float
    tilt_rad: float
    lens: Lens
    settings: HeadSettings

    @property
    def is_fixed(self) -> bool:
        """Whether neither axis can move."""
        (pan_low, pan_high), (tilt_low, tilt_high) = self.settings.limits_rad
        return pan_low == pan_high and tilt_low == tilt_high

    def reachable(self, aims_rad: Array) -> Array:
        """Return the (n, 2) poses within the limits that are nearest to the aims."""
        low, high = np.transpose(self.settings.limits_rad)
        clipped: Array = np.clip(aims_rad, low, high)
        return clipped

    def travel_s(self, views_rad: Array) -> Array:
        """Return the time to reach each of (…, 2) poses, with both axes at full speed."""
        turn_rad: Array = np.abs(views_rad - (self.pan_rad, self.tilt_rad)).max(axis=-1)
        return turn_rad / self.settings.max_speed_rad_s


@dataclass(frozen=True, slots=True)
class Look:
    """Where to point, for which behaviour, and why."""

    pan_rad: float
    tilt_rad: float
    winner: str
    reason: str


class Arbiter(Protocol):
    """Shares out the camera. It is built as `Class(settings, context)`."""

    def choose(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        """Choose the next look. `stakes` has an entry for each active behaviour, at least one."""
