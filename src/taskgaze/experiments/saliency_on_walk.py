"""Ballard and Hayhoe's figure 4: does saliency pick what a walker looks at for the task's sake?"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from math import radians

import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.errors import InputError
from taskgaze.experiments.episode import LocalAgent, build_world
from taskgaze.geometry.angles import to_rays
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View
from taskgaze.priority import Map, PriorityMap, scanpath
from taskgaze.scenario import Scenario
from taskgaze.worlds.walk.rendered import RenderedWalk

AHEAD = View(Lens(320, 240, radians(90)), pan_rad=0.0, tilt_rad=radians(-20))
PEAKS = 5
MATCH_RAD = radians(5)


@dataclass(frozen=True)
class Look:
    """The wide view ahead of the walker, where it looked in it, and where saliency would have."""

    rgb: Image
    priority: Map
    winner: str
    gaze_px: Array
    peaks_px: Array

    def matches(self, peaks_px: Array) -> bool:
        """Say whether any of these peaks lies within 5° of the gaze."""
        gaze, peaks = (to_rays(AHEAD.aims_rad(each)) for each in (self.gaze_px, peaks_px))
        return bool((peaks @ gaze > np.cos(MATCH_RAD)).any())


def looks_on_walk(scenario: Scenario, priority: PriorityMap, seed: int) -> Iterator[Look]:
    """Walk once, and yield each look that falls inside the view ahead."""
    agent, size_px = LocalAgent(scenario, seed), (AHEAD.lens.width_px, AHEAD.lens.height_px)
    with closing(build_world(scenario, seed)) as world:
        if not isinstance(world, RenderedWalk):
            raise InputError("Saliency needs pictures; give the rendered walk.")
        step = 0
        while not world.done:
            command = agent.respond(
                world.sense(), step * world.period_s, (step + 1) * world.period_s
            )
            world.advance(command)
            step += 1
            gaze_px = AHEAD.pixels_of_aims(np.array(world.head_rad))
            if ((gaze_px >= 0) & (gaze_px < size_px)).all():
                rgb = _view_ahead(world)
                evidence = priority.evidence(rgb)
                path = scanpath(evidence, rgb.shape, PEAKS, from_centre=False)
                peaks_px = np.array([(each.x_px, each.y_px) for each in path])
                yield Look(rgb, evidence, command.gaze.winner, gaze_px, peaks_px)


def match_rates(looks: Sequence[Look], everywhere: Sequence[Look]) -> tuple[float, float]:
    """Return the share of looks that match their own frame's peaks, and other frames' by chance."""
    others = everywhere[:: max(len(everywhere) // 25, 1)]
    chance = [
        look.matches(other.peaks_px) for look in looks for other in others if other is not look
    ]
    return float(np.mean([look.matches(look.peaks_px) for look in looks])), float(np.mean(chance))


def _view_ahead(world: RenderedWalk) -> Image:
    pose = world.walker.path[-1]
    view = View(AHEAD.lens, pose.yaw_rad, AHEAD.tilt_rad, world.context.head.height_m)
    return world.stage.render(view, (pose.place.real, pose.place.imag))
