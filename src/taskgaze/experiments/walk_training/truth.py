"""The true state of a rehearsed walk, on a straight pavement.

Objects are kept in the walker's own frame.
"""

from math import cos, hypot, pi, sin
from typing import NamedTuple

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.walking.learning import move_objects
from taskgaze.behaviours.walking.rules import HALF_WIDTH_M, REACH_M
from taskgaze.beliefs.ground.lane import walk_on
from taskgaze.beliefs.ground.stride import Stride
from taskgaze.beliefs.ground.tracks import PASSED_M
from taskgaze.jit import compiled
from taskgaze.routines.ground import SIGHT_M
from taskgaze.worlds.walk.sight import EDGE_AHEAD_M, EDGE_SD, NEAR_SD_M, SD_PER_M
from taskgaze.worlds.walk.street import FIRST_ITEM_M


class Truth(NamedTuple):
    """The walker's place on the pavement, and the (n, 2) places of what lies on it."""

    offset_m: float
    heading_rad: float
    obstacles_m: Array
    litter_m: Array


@compiled
def strewn(items_per_m: float, length_m: float, rng: np.random.Generator) -> Array:
    """Return the places of one kind of item."""
    places_m = np.empty((rng.poisson(items_per_m * (length_m - FIRST_ITEM_M)), 2))
    for place_m in places_m:
        place_m[0] = rng.uniform(FIRST_ITEM_M, length_m)
        place_m[1] = rng.uniform(-HALF_WIDTH_M, HALF_WIDTH_M)
    return places_m


@compiled
def step(truth: Truth, stride: Stride) -> Truth:
    """Return the state after a stride as it really goes. Litter within reach is picked up."""
    offset_m, heading_rad, _ = walk_on(truth.offset_m, truth.heading_rad, stride)
    litter_m = move_objects(truth.litter_m, stride)
    left_m = litter_m[np.hypot(litter_m[:, 0], litter_m[:, 1]) >= REACH_M]
    return Truth(offset_m, heading_rad, move_objects(truth.obstacles_m, stride), left_m)


@compiled
def nearby(truth: Truth) -> Truth:
    """Leave out what is passed or out of sight."""
    return Truth(truth.offset_m, truth.heading_rad, _near(truth.obstacles_m), _near(truth.litter_m))


@compiled
def _near(places_m: Array) -> Array:
    x_m, y_m = places_m[:, 0], places_m[:, 1]
    near_m: Array = places_m[(x_m > PASSED_M) & (x_m * x_m + y_m * y_m <= SIGHT_M * SIGHT_M)]
    return near_m


@compiled
def sight_edge(truth: Truth, rng: np.random.Generator) -> Array:
    """Return the nearer edge, as the paper's experiment measures it."""
    c, s, on_the_left = cos(truth.heading_rad), sin(truth.heading_rad), truth.offset_m > 0
    along_m = EDGE_AHEAD_M if c > 0 else -EDGE_AHEAD_M
    across_m = (HALF_WIDTH_M if on_the_left else -HALF_WIDTH_M) - truth.offset_m
    x_m, y_m = c * along_m + s * across_m, c * across_m - s * along_m
    edge: Array = np.array((x_m, y_m, pi * on_the_left - truth.heading_rad))
    edge += EDGE_SD * rng.standard_normal(3)
    return edge


@compiled
def sight_items(near_m: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return the places and covariances of those ahead, as the paper's experiment measures them."""
    seen_m = near_m[near_m[:, 0] >= 0]
    noises_m2 = np.zeros((len(seen_m), 2, 2))
    for k, place_m in enumerate(seen_m):
        place_m += (NEAR_SD_M + SD_PER_M * hypot(place_m[0], place_m[1])) * rng.standard_normal(2)
        sd_m = NEAR_SD_M + SD_PER_M * hypot(place_m[0], place_m[1])
        noises_m2[k, 0, 0] = noises_m2[k, 1, 1] = sd_m * sd_m
    return seen_m, noises_m2
