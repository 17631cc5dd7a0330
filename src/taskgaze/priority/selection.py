"""From a map to a series of looks: a winner-take-all network with inhibition of return."""

from dataclasses import dataclass
from math import exp, log, sqrt

import cv2
import numpy as np

from taskgaze.arrays import Array
from taskgaze.priority.grids import Map, grid_of, resize, to_pixels

FOCUS_SHARE = 1 / 7  # the radius of the focus of attention, over the root of the image's area
_FLANK_SHARE = 0.05
_OUTERMOST = 2.0  # radii; further out, under a millionth is inhibited


@dataclass(frozen=True)
class Fixation:
    """One look at an image."""

    x_px: float
    y_px: float
    duration_s: float


@dataclass(frozen=True)
class WinnerTakeAll:
    """A sheet of leaky integrate-and-fire neurons, all reset when any one of them fires.

    Each follows τ dV/dt = −V + I from V = 0 and fires at V = 1, so it takes τ ln(I / (I − 1)).
    The current I is `resting_current` plus `gain` times its priority, which runs from 0 to 1.
    """

    time_constant_s: float = 0.17
    resting_current: float = 1.12
    gain: float = 0.35

    def fire(self, priority: Array) -> tuple[int, float]:
        """Return the flat index of the first neuron to fire, and how long it takes."""
        winner = int(priority.argmax())
        current = self.resting_current + self.gain * float(priority.flat[winner])
        return winner, self.time_constant_s * log(current / (current - 1))


class InhibitionOfReturn:
    """Suppresses attended places fully for `hold_s`, and then less and less.

    A place is a vector in any fixed frame: a pixel of a picture, or a robot's direction in the
    world, which keeps the inhibition where it is however the head turns.
    """

    def __init__(self, radius: float, hold_s: float = 0.9, fade_s: float = 3.0) -> None:
        self._radius, self._hold_s, self._fade_s = radius, hold_s, fade_s
        self._marks: list[tuple[Array, float]] = []

    def mark(self, place: Array, time_s: float) -> None:
        """Inhibit a place from this time on."""
        self._marks = [m for m in self._marks if self._depth(time_s - m[1]) > 0.01]
        self._marks.append((place, time_s))

    def gain(self, places: Array, time_s: float) -> Array:
        """Return the share of their priority, from 0 to 1, that (…, d) places keep."""
        deepest = np.zeros(places.shape[:-1])
        for place, since_s in self._marks:
            radii_squared = _squared_distances(places, place) / self._radius**2
            near = radii_squared < _OUTERMOST**2
            disc = np.exp(-(radii_squared[near] ** 2))
            deepest[near] = np.maximum(deepest[near], self._depth(time_s - since_s) * disc)
        return 1 - deepest

    def _depth(self, age_s: float) -> float:
        return exp(-max(age_s - self._hold_s, 0) / self._fade_s)


def scanpath(
    priority: Map,
    shape: tuple[int, ...],
    count: int,
    from_centre: bool = True,
    start_px: Array | None = None,
) -> list[Fixation]:
    """Return `count` fixations on an image of `shape`, for a map of any size.

    The first is at `start_px`, or else on the centre or, without `from_centre`, the highest peak.
    """
    grid = grid_of(shape, 160 * 120)
    height = float(priority.max())
    drive = resize(priority / height, grid) + 1e-6 if height > 0 else np.full(grid, 1e-6)
    # Otherwise gaze would slide down the flank of a high peak before it went to a lower one.
    drive[drive < cv2.dilate(drive, np.ones((5, 5), np.uint8))] *= _FLANK_SHARE
    # Distances are in cells, so that the focus keeps its share of a very long image too.
    cells = np.indices(grid, float)[::-1].transpose(1, 2, 0)
    radius = FOCUS_SHARE * sqrt(grid[0] * grid[1])
    network, inhibition = WinnerTakeAll(), InhibitionOfReturn(radius)
    place, time_s, fixations = (np.array(grid[::-1]) - 1) / 2, 0.0, []
    if start_px is not None:
        place = to_pixels(start_px, shape, grid)
    elif not from_centre:
        place = cells.reshape(-1, 2)[drive.argmax()]
    for _ in range(count):
        inhibition.mark(place, time_s)
        # Koch and Ullman's rule of proximity: of two places that are alike, the nearer wins.
        nearness = 0.98 + 0.02 * np.exp(-_squared_distances(cells, place) / (4 * radius) ** 2)
        winner, duration_s = network.fire(drive * inhibition.gain(cells, time_s) * nearness)
        x_px, y_px = np.clip(to_pixels(place, grid, shape), 0, (shape[1] - 1, shape[0] - 1))
        fixations.append(Fixation(float(x_px), float(y_px), duration_s))
        place, time_s = cells.reshape(-1, 2)[winner], time_s + duration_s
    return fixations


def _squared_distances(places: Array, place: Array) -> Array:
    # numpy is several times slower along a last axis of two or three.
    return np.asarray(sum((places[..., axis] - at) ** 2 for axis, at in enumerate(place)))
