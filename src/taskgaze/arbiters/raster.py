"""The baseline for a search: row by row over all that the head can reach, at full speed."""

from collections.abc import Mapping
from math import ceil
from typing import Literal

import numpy as np
from pydantic import Field

from taskgaze import settings
from taskgaze.arbiters.protocols import HeadModel, Look
from taskgaze.behaviours.protocols import Stakes, bid
from taskgaze.robot import Context

_ROW_SHARE = 0.9  # of the view's height, so that rows overlap
_TURN_WITHIN = 0.25  # of the view's width: a late frame must not keep the head at the limit


class Raster:
    """Sweeps each row the other way from the last, whatever is at stake.

    Each pass after the first falls between the rows of the one before, to cover their seams.
    """

    class Settings(settings.Settings):
        """Where the scan begins."""

        first_row: Literal["top", "level"] = Field(
            "top", description="`level` starts along the horizon, and then works outwards."
        )

    def __init__(self, settings: Settings, context: Context) -> None:
        (right_rad, left_rad), (low_rad, high_rad) = context.head.limits_rad
        gaps = ceil((high_rad - low_rad) / (_ROW_SHARE * context.camera.lens.vfov_rad))
        tilts_rad = np.linspace(high_rad, low_rad, 2 * gaps + 1).tolist()
        rows_rad, seams_rad = tilts_rad[::2], tilts_rad[1::2]
        if settings.first_row == "level":
            rows_rad.sort(key=lambda tilt_rad: (round(abs(tilt_rad), 6), tilt_rad))
        self._rows_rad, self._ends_rad = rows_rad + seams_rad[::-1], (right_rad, left_rad)
        self._near_rad = _TURN_WITHIN * min(context.camera.lens.hfov_rad, left_rad - right_rad)
        self._leg = 0  # the first leads to the start of the first row

    def choose(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        pan_rad, tilt_rad = self._goal_rad()
        if (
            abs(head.pan_rad - pan_rad) <= self._near_rad + 1e-3
            and abs(head.tilt_rad - tilt_rad) <= _TURN_WITHIN * head.lens.vfov_rad
        ):
            self._leg += 1
        winner = max(stakes, key=lambda name: bid(stakes[name]))
        return Look(*self._goal_rad(), winner, f"scanning row {max(self._leg, 1)}")

    def _goal_rad(self) -> tuple[float, float]:
        row = max(self._leg - 1, 0) % len(self._rows_rad)
        return self._ends_rad[self._leg % 2], self._rows_rad[row]
