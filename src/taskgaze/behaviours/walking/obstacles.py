"""Avoid obstacles."""

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.walking.objects import GroundObjects
from taskgaze.routines.obstacles import OBSTACLE_RADIUS_M


class Obstacles(GroundObjects):
    """Steers clear of each obstacle, and fixates the edge that it will pass."""

    label = "obstacles"
    centre_height_m = OBSTACLE_RADIUS_M

    def fixations_m(self, centres_m: Array) -> Array:
        bearings_rad = np.arctan2(centres_m[:, 1], centres_m[:, 0])
        inwards_rad = bearings_rad - np.copysign(np.pi / 2, bearings_rad)
        inwards: Array = np.column_stack([np.cos(inwards_rad), np.sin(inwards_rad)])
        return centres_m + OBSTACLE_RADIUS_M * inwards
