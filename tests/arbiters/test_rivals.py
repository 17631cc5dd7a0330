from dataclasses import dataclass

import pytest

from taskgaze import GazeController, TaskgazeError
from taskgaze.arbiters import ARBITERS
from taskgaze.experiments.comparison import compare
from taskgaze.experiments.episode import build_world
from taskgaze.plugins import Choice
from taskgaze.scenario import Stream, load_scenario
from taskgaze.worlds.walk.paper import PaperWalk
from tests.walking import walk_through

CONTEXT = load_scenario("walk-paper").context(0, Stream.AGENT)


def build(name, **settings):
    return ARBITERS.configure(Choice(type=name, **settings)).build(CONTEXT)


@dataclass
class Doubt:
    variance_m2: float | None


def test_uncertainty_picks_the_widest_belief():
    assert build("uncertainty").pick({"a": Doubt(0.1), "b": Doubt(0.4), "c": Doubt(0.2)})[0] == "b"


def test_uncertainty_looks_for_every_behaviour_and_ignores_importance():
    def winners(*changes):
        steps = walk_through("walk-paper", 1, "world.steps=30", *changes, arbiter="uncertainty")
        return [gaze.winner for *_, gaze in steps]

    doubled = [f"behaviours.{index}.importance=2" for index in range(3)]
    assert set(winners()) == {"pavement", "obstacles", "litter"}
    assert winners(*doubled) == winners()


def test_stakes_that_state_no_uncertainty_take_turns():
    arbiter = build("uncertainty")
    assert [arbiter.pick(dict.fromkeys("abc", Doubt(None)))[0] for _ in range(6)] == [*"abcabc"]


def test_a_schedule_repeats_and_skips_whoever_is_off():
    arbiter = build("schedule", order=["a", "off", "a", "b"])
    assert [arbiter.pick(dict.fromkeys("abc"))[0] for _ in range(6)] == [*"aabaab"]


def test_a_misspelt_name_in_a_schedule_is_refused():
    scenario = load_scenario("walk-paper", ["arbiter={type: schedule, order: [liter]}"])
    with pytest.raises(TaskgazeError, match=r"arbiter\.order: .* Did you mean 'litter'"):
        GazeController(scenario)


@pytest.mark.parametrize("name", ["walk-paper", "walk"])
def test_the_floor_sees_for_every_behaviour_but_through_noise(name):
    errors_m = []
    for world, _, seen, _ in walk_through(name, 3, "world.steps=20", arbiter="floor"):
        if seen.stamp_s:
            assert set(seen.measurements) == {"pavement", "obstacles", "litter"}
            for each in seen.measurements["obstacles"]:
                truth = world.true_items("obstacles")
                errors_m.append(min(abs(complex(*each.value) - place) for place in truth))
    assert 0 < min(errors_m) < max(errors_m) < 1


def test_blocked_looks_are_blocked_for_the_floor_too():
    steps = walk_through("walk-paper", 0, "world.blocked_share=1", "world.steps=5", arbiter="floor")
    assert not any(seen.measurements for _, _, seen, _ in steps)


def test_a_world_without_a_floor_says_so(monkeypatch):
    monkeypatch.setattr(PaperWalk, "offers_every_look", False)
    with pytest.raises(TaskgazeError, match="has no floor"):
        build_world(load_scenario("walk-paper").with_arbiter("floor"), 0)


def test_when_watching_the_floor_beats_the_rivals():
    rivals = ["uncertainty", "schedule"]
    result = compare(load_scenario("watch", ["world.duration_s=10"]), ["floor", *rivals], 2)
    assert all(result.regret(name, "floor").mean > 0 for name in rivals)
