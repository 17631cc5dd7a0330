import numpy as np
import pytest

from taskgaze.errors import InputError
from taskgaze.experiments.episode import LocalAgent, build_world, play
from taskgaze.scenario import load_scenario


def totals(*assignments, episodes, shown=False):
    scenario, played = load_scenario("search", assignments), []
    for episode in range(episodes):
        world = build_world(scenario, 0, episode, shown=shown)
        played.append(play(world, LocalAgent(scenario, 0, episode)).totals)
        world.close()
    return {key: np.array([each[key] for each in played]) for key in played[0]}


def test_the_robot_finds_it_in_under_half_a_raster_scans_time():
    ours, raster = totals(episodes=30), totals("arbiter.type=raster", episodes=30)
    assert ours["correct"].all()
    assert raster["correct"].all()
    assert ours["answered_s"].mean() < 0.5 * raster["answered_s"].mean()


def test_what_it_saw_while_exploring_takes_one_move():
    ours = totals("world.asks_after_s=12", episodes=10)
    seen = ours["seen_before"] > 0
    assert seen.sum() >= 8
    assert ours["correct"][seen].all()
    assert ours["moves"][seen].max() == 1


def test_it_says_when_the_object_is_absent_despite_false_alarms():
    assert totals("world.present_share=0", episodes=10)["said_not_found"].all()


def test_the_rendered_room_is_searched_with_a_real_detector():
    assert totals(episodes=2, shown=True)["correct"].all()


def test_a_target_that_nothing_looks_for_is_explained():
    with pytest.raises(InputError, match=r"world\.target: name one of the file's labels"):
        totals("world.target=piano", episodes=1)
