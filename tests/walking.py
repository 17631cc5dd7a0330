"""Helpers for tests of the walk."""

from taskgaze.controller import GazeController
from taskgaze.experiments.episode import SimulatedHead, build_world
from taskgaze.routines import Frame
from taskgaze.routines.perception import Perception
from taskgaze.scenario import load_scenario


def walk_through(name, seed, *assignments, arbiter=None):
    """Yields the world, what it shows, the observation and the gaze, at each decision."""
    scenario = load_scenario(name, assignments).with_arbiter(arbiter)
    world, controller = build_world(scenario, seed), GazeController(scenario, seed)
    perception, head = Perception(controller.context), SimulatedHead(scenario.head)
    try:
        while not world.done:
            sensed = world.sense()
            seen = perception.observe(sensed) if isinstance(sensed, Frame) else sensed
            gaze = controller.step(seen)
            yield world, sensed, seen, gaze
            world.advance(head.follow(gaze, seen, seen.stamp_s, seen.stamp_s + world.period_s))
    finally:
        world.close()
