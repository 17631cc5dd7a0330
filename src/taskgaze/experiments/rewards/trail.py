"""One walk, stride by stride, with what lay around it. Places are complex, x + iy, in metres."""

from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.walking.rules import REACH_M, STEP_M
from taskgaze.errors import InputError
from taskgaze.experiments.episode import LocalAgent, build_world, play
from taskgaze.geometry.angles import wrap
from taskgaze.scenario import Scenario
from taskgaze.worlds.walk.street import Places
from taskgaze.worlds.walk.world import Walk

_MAX_STRIDES = 10_000


@dataclass(frozen=True)
class Trail:
    """Where the walker stood and faced before each stride, and after the last.

    Attributes:
        places: One for each stride's start, and one for the end.
        headings_rad: At each place, the direction of the stride that led there.
        litter: Each piece lies there until the walker comes within reach.
        obstacles: Their centres.
        path: The middle of the way to be followed, as points in order; it may be empty.
    """

    places: Places
    headings_rad: Array
    litter: Places
    obstacles: Places
    path: Places

    @property
    def turns_rad(self) -> Array:
        """The turn with which each stride began."""
        return wrap(np.diff(self.headings_rad))

    @property
    def litter_left(self) -> Array:
        """Whether each piece was still there at each stride's start, as (strides, pieces)."""
        reached = abs(self.litter - self.places[:-1, None]) < REACH_M
        return 1.0 - np.logical_or.accumulate(reached)


@dataclass(frozen=True)
class Trial:
    """One person's walk under one set of instructions."""

    person: str
    task: str
    trail: Trail


def in_strides(track: Places) -> tuple[Places, Array]:
    """Cut a tracker's positions into straight strides. Standing and swaying make none."""
    places = [complex(track[0])]
    for start, end in pairwise(track.tolist()):
        while abs(end - places[-1]) >= STEP_M:
            if len(places) > _MAX_STRIDES:
                raise InputError(
                    f"the walk is longer than the limit of {_MAX_STRIDES * STEP_M:,.0f} m; "
                    "give positions in metres, and split a long one."
                )
            # Where the line from start to end leaves the circle of one stride.
            along = (end - start) / abs(end - start)
            offset = (places[-1] - start) / along
            places.append(start + along * (offset.real + max(STEP_M**2 - offset.imag**2, 0) ** 0.5))
    if len(places) < 3:  # the first stride only shows which way the walker faced
        raise InputError(
            f"the walker covers less than two strides of {STEP_M} m; give positions in metres."
        )
    return np.array(places[1:], complex), np.angle(np.diff(places))


def simulate_trail(scenario: Scenario, seed: int, episode: int = 0) -> Trail:
    """Play one episode of a walking scenario, and return where it went."""
    with closing(build_world(scenario, seed, episode)) as world:
        if not isinstance(world, Walk):
            raise InputError("Only walk and walk-paper leave a trail.")
        play(world, LocalAgent(scenario, seed, episode))
    street, poses = world.walker.street, world.walker.path
    places, headings_rad = np.array([p.place for p in poses]), np.array([p.yaw_rad for p in poses])
    return Trail(places, headings_rad, street.litter, street.obstacles, street.centre_line)
