import subprocess
import sys
from math import fsum
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import taskgaze.experiments.environments  # noqa: F401
from taskgaze import TaskgazeError
from taskgaze.arbiters.policy import ByBehaviour, ByDirection, PolicyArbiter
from taskgaze.experiments.comparison import summarise
from taskgaze.scenario import load_scenario

SHORT = {
    "WalkPaper": ["world.steps=40"],
    "Walk": ["world.steps=10"],
    "Watch": ["world.duration_s=5"],
}


def make(name):
    return gymnasium.make(f"taskgaze/{name}-v0", assignments=SHORT[name])


class HighestBid(PolicyArbiter):
    menu = ByBehaviour

    def act(self, observation):
        return observation.reshape(-1, 3)[:, 0].argmax()


class NearAndUrgent(PolicyArbiter):
    menu = ByDirection

    def act(self, observation):
        return (observation.reshape(-1, 4) @ (0.5, 1, -0.3, 0.1)).argmax()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SHORT)
def test_gymnasiums_checker_has_no_complaint(name):
    with make(name) as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize(
    ("name", "scenario", "policy"),
    [
        ("WalkPaper", "walk-paper", HighestBid),
        ("Walk", "walk", HighestBid),
        ("Watch", "watch", NearAndUrgent),
    ],
)
def test_a_policy_earns_the_same_in_the_environment_and_as_an_arbiter(name, scenario, policy):
    plugged = load_scenario(scenario, SHORT[name]).with_arbiter(f"{__name__}:{policy.__name__}")
    with make(name) as env:
        for episode, seed in enumerate([7, None]):
            (observation, _), rewards, over = env.reset(seed=seed), [], False
            while not over:
                observation, reward, _, over, info = env.step(policy.act(None, observation))
                rewards.append(reward)
            expected = dict(summarise(plugged, 7, episode))
            del expected["steps"]
            assert {"return": fsum(rewards), **info} == pytest.approx(expected)


def test_a_look_resets_that_behaviours_clock_and_no_other():
    env = make("WalkPaper")
    env.reset(seed=0)
    for action in (0, 2, 1):
        squeezed = env.step(action)[0].reshape(3, 3)[:, 1]
    assert squeezed / (1 - squeezed) == pytest.approx([0.9, 0.3, 0.6], abs=1e-5)


def test_an_action_that_is_not_on_offer_is_refused():
    env = make("WalkPaper").unwrapped
    env.reset(seed=0)
    with pytest.raises(TaskgazeError, match=r"-1; give one from Discrete\(3\)"):
        env.step(-1)


def test_the_example_trains_a_policy_that_compare_can_play(cli):
    (cli.folder / "examples").symlink_to(Path(__file__).parents[2] / "examples")
    train = [sys.executable, "-m", "examples.gym_policy", "--rounds=1", "--duration-s=1"]
    subprocess.run(train, cwd=cli.folder, check=True)
    assert np.load(cli.folder / "out/gym_policy.npy").any()
    name, short = "examples.gym_policy:Trained", "--set=world.duration_s=2"
    assert name in cli.output("compare", "watch", "--arbiters", name, "--episodes=2", short)
