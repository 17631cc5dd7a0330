"""Where things were seen, kept for as long as they are likely to have stayed there."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import cos, radians

import numpy as np

from taskgaze.arrays import Array
from taskgaze.beliefs.sphere import shows
from taskgaze.geometry.angles import head_axes
from taskgaze.geometry.view import View

MOST_A_LABEL = 16
_SAME_THING_RAD = radians(6.0)
_GLIMPSED, _SURE = 0.6, 0.97  # the chance that it is there, after one detection and after more
_FORGOTTEN = 0.02


@dataclass
class Sighting:
    """One thing.

    Attributes:
        ray: Its direction, as a unit vector that is fixed to the world.
        chance: That it is there now.
        detections: In how many frames it was detected.
        seen_s: The stamp of the last.
    """

    ray: Array
    chance: float
    detections: int
    seen_s: float


class Sightings:
    """The things of one label."""

    def __init__(self) -> None:
        self.things: list[Sighting] = []

    def age(self, stayed: float) -> None:
        """Let time pass, in which a thing stays put with that chance."""
        for thing in self.things:
            thing.chance *= stayed
        self.things = [thing for thing in self.things if thing.chance > _FORGOTTEN]

    def update(self, rays: Sequence[Array], view: View, miss_chance: float, now_s: float) -> None:
        """Take in an examined frame, with the directions of this label's detections in it."""
        waiting = list(self.things)
        for ray in rays[:MOST_A_LABEL]:
            closeness = [float(thing.ray @ ray) for thing in waiting]
            if closeness and max(closeness) > cos(_SAME_THING_RAD):
                thing = waiting.pop(int(np.argmax(closeness)))
                thing.ray, thing.chance, thing.seen_s = ray, _SURE, now_s
                thing.detections += 1
            else:
                self.things.append(Sighting(ray, _GLIMPSED, 1, now_s))
        axes = head_axes(view.pan_rad + view.odometry.yaw_rad, view.tilt_rad)
        for thing in waiting:
            if shows(view.lens, axes @ thing.ray):
                overlooked = thing.chance * miss_chance
                thing.chance = overlooked / (overlooked + 1 - thing.chance)
        self.things = sorted(self.things, key=lambda thing: -thing.chance)[:MOST_A_LABEL]
