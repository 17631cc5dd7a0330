import csv
import io
import tarfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

from taskgaze import TaskgazeError
from taskgaze.behaviours.walking.rules import STEP_M, WalkRules
from taskgaze.experiments.rewards.choices import Choices
from taskgaze.experiments.rewards.fit import surprise
from taskgaze.experiments.rewards.results import write_scenario
from taskgaze.experiments.rewards.sources import load_walks
from taskgaze.experiments.rewards.study import study_rewards
from taskgaze.experiments.rewards.trail import Trail, Trial, in_strides
from taskgaze.scenario import load_scenario

HEADER = "walk,kind,x_m,y_m\n"
LINE = "a,walker,0,0\na,walker,12,0\n"


def walker(**importances):
    changes = [f"behaviours.{name}.importance={value}" for name, value in importances.items()]
    return ["arbiter=oracle", *changes]


@pytest.fixture(scope="module")
def collectors():
    return load_walks("walk-paper", walker(litter=4), episodes=5)[0]


def test_a_simulated_walkers_rewards_are_recovered_and_written(tmp_path):
    changes = [*walker(pavement=1.5, obstacles=0.5), "behaviours.litter.discount=0.7"]
    trials, rules = load_walks("walk-paper", changes, seed=5, episodes=30)
    one_person = [Trial("", "", each.trail) for each in trials]
    (finding,) = study_rewards(one_person, rules)
    assert finding.held_out is None
    write_scenario(tmp_path / "found.yaml", finding.rewards, rules)
    found = [each.options for each in load_scenario(tmp_path / "found.yaml").behaviours]
    assert [each["importance"] for each in found] == pytest.approx([1.5, 0.5, 1], rel=0.15)
    assert [each["discount"] for each in found] == pytest.approx([0.9, 0.9, 0.7], abs=0.05)


def test_a_table_of_two_tasks_gives_two_scenarios_that_differ_as_the_walkers_did(cli, collectors):
    avoiders = load_walks("walk-paper", walker(obstacles=4, litter=0.25), episodes=5)[0]
    with (cli.folder / "walks.csv").open("w", newline="") as stream:
        writer = csv.writer(stream, delimiter=";")
        writer.writerow(["Task", "Walk", "Kind", "x_m", "y_m"])
        for task, trials in {"collect": collectors, "avoid": avoiders}.items():
            for number, trail in enumerate(each.trail for each in trials):
                things = trail.places, trail.litter, trail.obstacles, trail.path
                for kind, places in zip(
                    ("Walker", "litter", "obstacle", "path"), things, strict=True
                ):
                    writer.writerows([task, number, kind, at.real, at.imag] for at in places)
    collect, avoid = cli.json("train", "rewards", "walks.csv")["tasks"]
    assert (collect["task"], collect["walks"]) == ("collect", 5)
    assert collect["importances"]["litter"] > 2 * avoid["importances"]["litter"]
    assert avoid["importances"]["obstacles"] > collect["importances"]["obstacles"]
    assert collect["held_out"]["gain_deg"]["ci95"][0] > 0
    litter = load_scenario(cli.folder / avoid["scenario"]).behaviours[2].options
    assert litter["importance"] == pytest.approx(avoid["importances"]["litter"], rel=1e-3)


def test_the_gradient_is_that_of_the_likelihood(collectors):
    choices = Choices.of(collectors[0].trail, WalkRules())
    at = np.random.default_rng(0).uniform(0.5, 2, 14) * [*[1] * 13, -1]
    expected = approx_fprime(at, lambda each: surprise(each, choices)[0], 1e-7)
    assert surprise(at, choices)[1] == pytest.approx(expected, abs=1e-3)


def test_values_do_not_depend_on_the_trackers_frame_or_the_paths_direction(collectors):
    trail = collectors[0].trail
    places, *things, path = (
        each * np.exp(2j) + (500 - 30j)
        for each in (trail.places, trail.litter, trail.obstacles, trail.path)
    )
    moved = Trail(places, trail.headings_rad + 2, *things, path[::-1])
    before, after = (Choices.of(each, WalkRules()).q for each in (trail, moved))
    np.testing.assert_allclose(after, before, atol=1e-6)


@given(st.lists(st.complex_numbers(max_magnitude=5), max_size=20))
def test_strides_have_one_length_however_the_tracker_sampled_the_walk(corners):
    track = np.array([-7, -6, *corners])
    places, headings_rad = in_strides(track)
    assert np.diff(places) == pytest.approx(STEP_M * np.exp(1j * headings_rad[1:]))
    assert abs(places[-1] - track[-1]) < STEP_M + 1e-9
    denser = np.interp(np.arange(0, len(track) - 0.9, 0.25), range(len(track)), track)
    assert in_strides(denser)[0] == pytest.approx(places, abs=1e-6)


def test_the_public_archive_is_read_by_its_file_names_and_first_rows(tmp_path):
    text = b"0#0,0,90#1,2;3,4;#5,6;#0,0;9,0;#9,0\n1#2,0,90#3,4;#5,6;#0,0;9,0;#9,0\n"
    with tarfile.open(tmp_path / "trials.tar.xz", "w:xz") as archive:
        (member := tarfile.TarInfo("./subj7/7_31_3.data")).size = len(text)
        archive.addfile(member, io.BytesIO(text))
    (trial,), _ = load_walks(str(tmp_path))
    assert (trial.person, trial.task) == ("7", "follow, collect")
    assert (trial.trail.litter.tolist(), trial.trail.obstacles) == ([1 + 2j, 3 + 4j], 5 + 6j)
    assert trial.trail.places == pytest.approx(STEP_M * np.arange(1, 6))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("w.csv", HEADER + LINE + "a,liter,1,1", "line 4: kind is 'liter'. Did you mean 'litter'"),
        ("w.csv", HEADER + LINE + "b,litter,1,1", "line 4: walk b: no row is of kind walker"),
        ("w.csv", HEADER + LINE + ",litter,1,1", "line 4: walk is empty"),
        ("w.csv", HEADER + "a,walker,0,0\na,walker,12000,0", "give positions in metres"),
        ("w.csv", HEADER + "a,walker,0,0", "less than two strides"),
        ("w.csv", HEADER + LINE, "pass no litter, obstacle or path"),
        ("w.csv", HEADER + "a,walker,0,0\na,walker,3,0", "have 6 strides; give 20"),
        ("w.tar.xz", "not an archive", "not a whole tar archive"),
    ],
)
def test_walks_that_cannot_be_used_are_refused_with_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(TaskgazeError, match=message):
        study_rewards(*load_walks(str(tmp_path / name)))
