"""The layout of one walk. Places on the ground are complex numbers, x + iy, in metres."""

from cmath import phase, rect
from dataclasses import dataclass, replace
from math import ceil, exp, sqrt

import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array
from taskgaze.behaviours.walking.rules import HALF_WIDTH_M, WalkRules
from taskgaze.beliefs.ground.lane import BEND_LENGTH_M
from taskgaze.jit import compiled

Places = NDArray[np.complex128]

SPACING_M = 0.25
_BEHIND_M, _BEYOND_M = 6.0, 14.0  # scenery, so that neither end is in view; it pays nothing
FIRST_ITEM_M = 2.0  # nothing lies where it could not be steered for


@dataclass(frozen=True)
class Street:
    """A pavement that starts at the origin and heads along x."""

    length_m: float
    centre_line: Places  # a node every SPACING_M, from _BEHIND_M before the start
    directions: Places  # of length 1, from each node to the next
    litter: Places
    obstacles: Places

    @classmethod
    def lay_out(cls, rules: WalkRules, length_m: float, rng: np.random.Generator) -> "Street":
        """Draw the bends, then scatter each kind of item evenly at random."""
        start = round(_BEHIND_M / SPACING_M)
        shocks = rng.standard_normal(start + ceil((length_m + _BEYOND_M) / SPACING_M))
        bends_rad = rules.bend_per_m * SPACING_M * _gauss_markov(shocks)
        directions = np.exp(1j * np.cumsum(bends_rad))
        directions /= directions[start]
        centre_line = SPACING_M * (np.cumsum(directions) - directions)
        centre_line -= centre_line[start]
        bare = cls(length_m, centre_line, directions, np.empty(0, complex), np.empty(0, complex))
        litter, obstacles = (bare._scatter(rules.items_per_m, rng) for _ in range(2))
        return replace(bare, litter=litter, obstacles=obstacles)

    def _scatter(self, items_per_m: float, rng: np.random.Generator) -> Places:
        span_m = max(self.length_m - FIRST_ITEM_M, 0.0)
        low, high = (FIRST_ITEM_M, -HALF_WIDTH_M), (FIRST_ITEM_M + span_m, HALF_WIDTH_M)
        spots = rng.uniform(low, high, (rng.poisson(items_per_m * span_m), 2))
        return np.array([self.place(*spot)[0] for spot in spots.tolist()], complex)

    def place(self, along_m: float, across_m: float = 0.0) -> tuple[complex, float]:
        """Return the place so far along and so far left, and the pavement's direction there."""
        node = min(max(int((along_m + _BEHIND_M) / SPACING_M), 0), len(self.centre_line) - 1)
        direction, past_m = self.directions.item(node), along_m + _BEHIND_M - node * SPACING_M
        return self.centre_line.item(node) + direction * complex(past_m, across_m), phase(direction)

    def locate(self, place: complex, near_along_m: float) -> tuple[float, float]:
        """Return how far along and how far left a place is, given roughly how far along."""
        along_m = near_along_m
        for _ in range(2):
            foot, direction_rad = self.place(along_m)
            offset = (place - foot) * rect(1, -direction_rad)
            along_m += offset.real
        return along_m, offset.imag

    def strip(self, right_m: float, left_m: float) -> Places:
        """Return the (nodes, 2) ends of a line across the pavement at each node."""
        return self.centre_line[:, None] + 1j * np.outer(self.directions, (right_m, left_m))


@compiled
def _gauss_markov(shocks: Array) -> Array:
    """Turn white noise into noise of the same variance that forgets over `BEND_LENGTH_M`."""
    kept, smooth = exp(-SPACING_M / BEND_LENGTH_M), shocks.copy()
    for i in range(1, len(smooth)):
        smooth[i] = kept * smooth[i - 1] + sqrt(1 - kept * kept) * shocks[i]
    return smooth
