from contextlib import closing
from itertools import combinations, groupby

import numpy as np
import pytest

from taskgaze.behaviours.kitchen.rules import Feel
from taskgaze.experiments.episode import LocalAgent, build_world, play
from taskgaze.experiments.sandwich_runs import labelled_run
from taskgaze.geometry.angles import to_aims
from taskgaze.records import Gaze
from taskgaze.routines.kitchen.places import WHOLE_SD_M
from taskgaze.routines.kitchen.things import THINGS
from taskgaze.routines.perception import Perception
from taskgaze.scenario import Stream, load_scenario
from taskgaze.tasks.graph import load_task
from taskgaze.worlds import Command
from taskgaze.worlds.sandwich.kitchen import Kitchen
from taskgaze.worlds.sandwich.layout import DISTRACTORS, lay_table

SANDWICH = load_scenario("sandwich")


@pytest.fixture(scope="module")
def runs():
    return [labelled_run(SANDWICH, seed) for seed in (500, 501)]


def test_the_sandwich_is_made_and_its_steps_are_recognised(runs):
    for episode, _ in runs:
        assert episode.totals["completed"]
        assert 0.7 < episode.totals["cup_level"] <= 1
        assert episode.total_reward == pytest.approx(120 - episode.totals["time_s"])
    assert np.mean([episode.totals["step_accuracy"] for episode, _ in runs]) > 0.88


def test_each_seed_has_its_own_valid_order(runs):
    orders = [[step for step, _ in groupby(m.step for m in run)][1:-1] for _, run in runs]
    assert orders[0] != orders[1]
    for order in orders:
        for name, step in load_task("sandwich").steps.items():
            assert all(order.index(need) < order.index(name) for need in step.needs)


def test_the_fixated_object_is_recognised_from_pixels(runs):
    moments = [moment for _, run in runs for moment in run]
    assert np.mean([m.evidence.gaze_object == m.gaze_object for m in moments]) > 0.85


def test_the_eye_is_on_each_place_before_the_hand_works_there():
    frames = []
    with closing(build_world(load_scenario("sandwich", ["world.limit_s=25"]), 502)) as world:

        def note(step, sensed):
            verbs = {hand.verb for hand in world.hands} - {""}
            frames.append((bool(verbs), sensed.pan_rad, sensed.tilt_rad))

        play(world, LocalAgent(SANDWICH, 502), note)
    working, *pose_rad = np.transpose(frames)
    arrivals = np.flatnonzero(np.diff(working) > 0) + 1
    turned_rad = np.hypot(*(axis[arrivals] - axis[arrivals - 1] for axis in pose_rad))
    assert len(arrivals) > 4
    assert turned_rad.max() < 0.1


def test_with_fewer_looks_the_hands_miss_more_and_try_again(runs):
    episode, _ = labelled_run(SANDWICH.with_arbiter("random"), 500)
    assert episode.totals["completed"]
    assert episode.totals["misses"] > runs[0][0].totals["misses"] + 3
    assert episode.totals["time_s"] > runs[0][0].totals["time_s"] + 3


def test_a_robot_that_sees_nothing_makes_nothing():
    blind = load_scenario("sandwich", ["camera.routines=[]", "world.limit_s=4"])
    episode, _ = labelled_run(blind, 0)
    assert (episode.totals["completed"], len(episode.steps)) == (False, 20)


@pytest.mark.parametrize("seed", range(3))
def test_a_fixated_thing_is_placed_within_millimetres(seed):
    scenario = load_scenario("sandwich", ["world.sway_m=1e-6"])
    perception = Perception(scenario.context(seed, Stream.AGENT))
    with closing(build_world(scenario, seed)) as world:
        for name in (name for name in THINGS if not name.endswith("lid")):
            place = world.kitchen.places[name]
            aim_rad = to_aims(np.array([place.real, place.imag, -0.47])).tolist()
            world.advance(Command(Gaze(stamp_s=0, pan_rad=0, tilt_rad=0, winner=""), *aim_rad))
            (found,) = perception.observe(world.sense()).measurements[name]
            assert found.covariance[0][0] == WHOLE_SD_M**2, name
            assert abs(complex(*found.value) - place) < 0.008, name


def test_no_two_things_are_laid_on_the_same_spot():
    sizes = {n: t.half_width_m for n, t in (THINGS | DISTRACTORS).items() if "lid" not in n}
    for seed in range(20):
        places = lay_table(np.random.default_rng(seed))
        for a, b in combinations(sizes.keys() - {"knife", "bottle"}, 2):
            assert abs(places[a] - places[b]) > sizes[a] + sizes[b]


def test_work_that_is_off_the_mark_or_out_of_order_does_nothing():
    kitchen = Kitchen(0.015, np.random.default_rng(0))
    knife, jar = kitchen.places["knife"], kitchen.places["jelly"]
    assert kitchen.work("right", "grasp", knife + 0.016) == Feel.MISSED
    assert kitchen.work("left", "grasp", jar) == Feel.MISSED  # the lid is screwed on
    assert [kitchen.work("right", "grasp", knife + 0.014) for _ in "12"] == [
        Feel.WORKING,
        Feel.DONE,
    ]
    assert kitchen.work("right", "scoop", jar) == Feel.MISSED


def test_the_report_has_figure_5c_with_a_cursor_that_follows_the_video(cli, open_page):
    summary = cli.json("run", "sandwich", "--set", "world.limit_s=3", "--out", "out")
    assert summary["completed"] is False
    page = open_page(cli.folder / "out/report.html")
    assert page.get_by_text("True and recognised steps").count() == 1
    assert page.locator(".cursor").count() == 2
