"""Labelled runs of the sandwich, for the task net to learn from or be scored on."""

from contextlib import closing

from taskgaze.errors import InputError
from taskgaze.experiments.episode import Episode, LocalAgent, build_world, play
from taskgaze.scenario import Scenario
from taskgaze.tasks.learning import Moment
from taskgaze.worlds.sandwich.world import Sandwich


def labelled_run(scenario: Scenario, seed: int, episode: int = 0) -> tuple[Episode, list[Moment]]:
    """Play one episode; return it, and each frame's evidence with the truth behind it."""
    with closing(build_world(scenario, seed, episode)) as world:
        if not isinstance(world, Sandwich):
            raise InputError("Only the sandwich world labels its steps; give a scenario with it.")
        return play(world, LocalAgent(scenario, seed, episode)), world.moments
