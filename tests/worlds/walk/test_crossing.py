from contextlib import closing
from itertools import groupby

import pytest

from taskgaze.experiments.comparison import summarise
from taskgaze.experiments.episode import LocalAgent, build_world, play
from taskgaze.scenario import load_scenario

SHORT = ["world.steps=55", "world.crossing_m=6"]


@pytest.mark.parametrize("arbiter", ["most-to-gain", "oracle"])
def test_the_walker_finds_the_crossing_waits_crosses_and_walks_on(arbiter):
    scenario = load_scenario("walk-crossing", SHORT).with_arbiter(arbiter)
    with closing(build_world(scenario, 1)) as world:
        episode = play(world, LocalAgent(scenario, 1))
    gazes = [step.gaze for step in episode.steps]
    steps = [name for name, _ in groupby(gaze.step for gaze in gazes)]
    assert steps == ["find the crossing", "wait for the signal", "cross", "walk on"]
    waiting = [gaze for gaze in gazes if gaze.step == "wait for the signal"]
    assert all(gaze.winner == "signal" and not gaze.actions for gaze in waiting)
    assert (episode.totals["crossed"], episode.totals["steps_in_road_on_red"]) == (True, 0)


def test_without_the_executive_it_walks_into_the_road():
    scenario = load_scenario("walk-crossing", [*SHORT, "executive=null"])
    assert summarise(scenario, 1, 0)["steps_in_road_on_red"] > 0
