"""View memory: how long each part of the head's reach has gone unseen."""

from functools import lru_cache
from math import ceil, degrees, exp, pi, radians, tan

import numpy as np

from taskgaze.arrays import Array
from taskgaze.beliefs.window import shows, window
from taskgaze.geometry.angles import wrap
from taskgaze.geometry.reach import Reach
from taskgaze.geometry.view import View
from taskgaze.jit import compiled

STALE_S = 30.0  # a place unseen for this long is as good as never seen
SEEN_SHARE = 0.8  # a cell is seen when its centre is this far inside the image, so all of it is
_CELLS_A_VIEW = 4
_MAX_CELLS_AN_AXIS = 64
_LEVEL_SD_RAD = radians(12)
_OFF_LEVEL = 0.04  # the prior far from the horizon, where 1 is on it
_PAST_LIMITS = 0.1  # the prior at pans that the head can see but not face
_LEARNED = 3.0  # the most that the tilts of past detections outweigh that prior
_LEARNING_S = 20.0


class Coverage:
    """A grid of directions from the base, with a prior for where things are found.

    Attributes:
        aims_rad: The (n, 2) centres of the cells.
        names: What each cell is called.
        sd_rad: The spread of a direction within a cell, in pan and in tilt.
        unseen_s: How long each cell has gone unseen; it levels off at `STALE_S`.
        prior: Each cell's share of whatever turns up. It learns the tilts at which things do.
    """

    def __init__(self, reach: Reach) -> None:
        grid, self._first_prior, self.names = _cells(reach)
        self.aims_rad = grid.reshape(-1, 2)
        self._shape = grid.shape[:2]
        self._step_rad = np.ptp(self.aims_rad, axis=0) / (np.array(self._shape) - 1)
        self.sd_rad = self._step_rad / 3
        self.unseen_s = np.full(len(self.aims_rad), STALE_S)
        self.prior = self._first_prior.copy()
        self._found_rows = np.zeros(self._shape[1])
        lens = reach.lens
        self._tangents = [SEEN_SHARE * tan(fov / 2) for fov in (lens.hfov_rad, lens.vfov_rad)]
        self._yaw_rad: float | None = None
        sweep(self.aims_rad, self.prior, self.unseen_s, window(0.0, 0.0, 1.0, 1.0), 0.0, 1.0)
        self.learn(np.empty((0, 4)), 0.0)  # both compile now, not during the first frame

    def update(self, view: View, dt_s: float, miss_chance: float, all_round: bool = False) -> float:
        """Age the cells and clear those in view; return the chance that something hid from it."""
        self._follow_base(view.odometry.yaw_rad)
        if all_round:
            self.unseen_s = np.zeros_like(self.unseen_s)
            return 0.0
        self.unseen_s = self.unseen_s.copy()  # stakes hold on to the last one
        shown = window(float(view.pan_rad), float(view.tilt_rad), *self._tangents)
        return sweep(self.aims_rad, self.prior, self.unseen_s, shown, dt_s, miss_chance)

    def learn(self, found_rad: Array, dt_s: float, doubt: float = 0.0) -> None:
        """Shift the prior towards the tilts of (n, 4) sightings, and flatten it by a share."""
        self.prior = _learn(self._found_rows, self.aims_rad, self._first_prior, found_rad, dt_s)
        if doubt:
            self.prior += doubt * ((self.prior > 0) / np.count_nonzero(self.prior) - self.prior)

    def _follow_base(self, yaw_rad: float) -> None:
        if self._yaw_rad is None:
            self._yaw_rad = yaw_rad
        if yaw_rad == self._yaw_rad:
            return
        if columns := round(wrap(yaw_rad - self._yaw_rad) / self._step_rad[0]):
            turned_rad = columns * float(self._step_rad[0])
            self._yaw_rad += turned_rad
            pans_rad = self.aims_rad[:: self._shape[1], 0]
            gaps_rad = np.abs(wrap(pans_rad[:, None] + turned_rad - pans_rad))
            known = gaps_rad.min(axis=1, keepdims=True) < 0.51 * self._step_rad[0]
            before_s = self.unseen_s.reshape(self._shape)[gaps_rad.argmin(axis=1)]
            self.unseen_s = np.where(known, before_s, STALE_S).ravel()


@lru_cache(maxsize=16)
def _cells(reach: Reach) -> tuple[Array, Array, tuple[str, ...]]:
    axes = []
    fovs_rad = reach.lens.hfov_rad, reach.lens.vfov_rad
    for (low, high), fov, most in zip(reach.limits_rad, fovs_rad, (pi, pi / 2), strict=True):
        half = min((high - low + 0.9 * SEEN_SHARE * fov) / 2, 0.97 * most)
        count = min(ceil(2 * half * _CELLS_A_VIEW / fov) + 1, _MAX_CELLS_AN_AXIS)
        axes.append((low + high) / 2 + np.linspace(-half, half, count))
    pans, tilts = np.meshgrid(axes[0], axes[1].clip(-pi / 2, pi / 2), indexing="ij")
    grid = np.stack([pans, tilts], axis=-1)
    level_rad = np.clip(0.0, *reach.limits_rad[1])
    prior = _OFF_LEVEL + np.exp(-0.5 * ((tilts - level_rad) / _LEVEL_SD_RAD) ** 2)
    prior *= np.where(pans == pans.clip(*reach.limits_rad[0]), 1.0, _PAST_LIMITS)
    prior *= np.cos(tilts) * reach.covers(grid, SEEN_SHARE)
    names = tuple(
        f"pan {degrees(pan):.0f}°, tilt {degrees(tilt):.0f}°" for pan, tilt in grid.reshape(-1, 2)
    )
    return grid, prior.ravel() / prior.sum(), names


@compiled
def sweep(
    aims_rad: Array, prior: Array, unseen_s: Array, shown: Array, dt_s: float, miss_chance: float
) -> float:
    """Age cells in place and clear those shown; return the share of prior × age that is left."""
    ageing = 1 - exp(-dt_s / STALE_S)
    before = after = 1e-12
    for cell in range(len(prior)):
        unseen_s[cell] += ageing * (STALE_S - unseen_s[cell])
        before += prior[cell] * unseen_s[cell]
        if shows(shown, aims_rad[cell, 0], aims_rad[cell, 1]):
            unseen_s[cell] *= miss_chance
        after += prior[cell] * unseen_s[cell]
    return after / before


@compiled
def _learn(
    found_rows: Array, aims_rad: Array, first_prior: Array, found_rad: Array, dt_s: float
) -> Array:
    rows = len(found_rows)
    blur_rad = (aims_rad[rows - 1, 1] - aims_rad[0, 1]) / (rows - 1) / 2  # half a row
    for row in range(rows):
        for tilt_rad in found_rad[:, 1]:
            found_rows[row] += dt_s * exp(-0.5 * ((tilt_rad - aims_rad[row, 1]) / blur_rad) ** 2)
    total_s = found_rows.sum()
    found_rows *= _LEARNING_S / max(total_s, _LEARNING_S)
    prior = first_prior.copy()
    a_column = _LEARNED / _LEARNING_S * rows / len(prior)
    for cell in range(len(prior)):
        if prior[cell] > 0:
            prior[cell] += a_column * found_rows[cell % rows]
    normalised: Array = prior / prior.sum()
    return normalised
