import numpy as np
import pytest

from taskgaze import GazeController, InputError
from taskgaze.arbiters.lookahead.watching import load_policy
from taskgaze.experiments.watch_training.rooms import Rooms, any_robot, robot_of
from taskgaze.scenario import load_scenario


def mean_cost(choose):
    rooms, actions, costs = Rooms(any_robot, 64, np.random.default_rng(9)), np.full(64, 2), []
    for _ in range(300):
        features, cost = rooms.step(actions)
        actions = np.array([choose(each[:-1]) for each in features])
        costs.append(cost / rooms.crossings)
    return np.mean(costs[100:])


def test_the_shipped_policy_fits_the_simulator_and_its_features():
    def patrol(features):
        return 0 if features[-7] < -0.99 else 4  # it turns when there is no room ahead

    policy = load_policy()
    assert mean_cost(lambda features: policy(features).argmax()) < 0.85 * mean_cost(patrol)


def test_a_refitted_policy_is_written_and_can_be_named(cli, tmp_path):
    file = cli.json("train", "watching", "watch", "--rounds", 6)["policy"]
    refitted = load_policy(tmp_path / file)
    change = np.abs(refitted.layers[0][0] - load_policy().layers[0][0]).max()
    assert 0 < change < 0.1
    GazeController(
        load_scenario("watch", ["arbiter=lookahead", f"arbiter.watching_policy={tmp_path / file}"])
    )


def test_a_file_with_nothing_to_track_is_refused():
    with pytest.raises(InputError, match="needs a track behaviour"):
        robot_of(load_scenario("walk"))
