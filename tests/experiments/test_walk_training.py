import numpy as np
import pytest
import torch

from taskgaze import GazeController, InputError
from taskgaze.arbiters.lookahead import ballot
from taskgaze.arbiters.lookahead.network import Network
from taskgaze.arbiters.lookahead.walking import load_policy, single_precision
from taskgaze.experiments.comparison import compare
from taskgaze.experiments.walk_training import fitted_q
from taskgaze.experiments.walk_training.critic import Critic
from taskgaze.experiments.walk_training.rehearsal import rehearse
from taskgaze.experiments.walk_training.walks import walk_of
from taskgaze.scenario import load_scenario
from tests.walking import walk_through

FAMILY = walk_of(load_scenario("walk-paper"))


def rehearsed(policy, walks, exploring=0.0, family=FAMILY):
    rng, layers = np.random.default_rng(1), single_precision(policy)
    played = [rehearse(family(rng), layers, exploring, rng) for _ in range(walks)]
    return [np.concatenate(column) for column in zip(*played, strict=True)]


def test_the_policy_meets_the_same_features_in_rehearsal_as_in_the_world(monkeypatch):
    in_rehearsal, in_the_world = rehearsed(load_policy(), 60)[0], []
    best_seat = ballot.best_seat

    def noting(layers, features, seats):
        in_the_world.append(features)
        return best_seat(layers, features, seats)

    monkeypatch.setattr(ballot, "best_seat", noting)
    for seed in range(40):
        list(walk_through("walk-paper", seed, arbiter="lookahead"))
    gaps = np.mean(in_the_world, axis=0) - in_rehearsal.mean(axis=0)
    assert (abs(gaps) < 0.25 * in_rehearsal.std(axis=0) + 0.01).all()


def test_the_shipped_policy_loses_less_than_the_highest_bidder_where_steps_are_noisy():
    # Real returns would take thousands of walks to tell apart, so a benchmark compares those.
    noisy = ["world.heading_noise_rad=0.15", "world.position_noise_m=0.1"]
    family, shipped = walk_of(load_scenario("walk-paper", noisy)), load_policy()
    all_tie = Network([(0 * weights, 0 * biases) for weights, biases in shipped.layers])
    ours, theirs = (rehearsed(each, 200, family=family)[2].mean() for each in (shipped, all_tie))
    assert ours < 0.85 * theirs


def test_a_little_training_beats_random_looks_and_a_scenario_can_name_it(monkeypatch, tmp_path):
    monkeypatch.setattr(fitted_q, "SETTINGS_A_ROUND", 10)
    *_, policy = fitted_q.improve(FAMILY, rounds=2, seed=0, start=None)
    assert rehearsed(policy, 100)[2].mean() < 0.7 * rehearsed(policy, 100, exploring=1.0)[2].mean()
    policy.save(file := tmp_path / "mine.npz")
    changes = ["arbiter=lookahead", f"arbiter.walking_policy={file}"]
    GazeController(load_scenario("walk-paper", changes))


def test_only_the_papers_walk_can_be_rehearsed():
    with pytest.raises(InputError, match="for the world walk-paper"):
        walk_of(load_scenario("watch"))


def test_the_costs_of_a_walk_add_up_to_its_regret_in_the_world():
    # With most looks blocked, regret is large enough for few walks to measure.
    blind = load_scenario("walk-paper", ["world.blocked_share=0.8"])
    regret = compare(blind, ["oracle", "lookahead"], 100).regret("lookahead")
    costs = rehearsed(load_policy(), 400, family=walk_of(blind))[2]
    assert regret.ci95[0] > 0.6 * regret.mean
    assert costs.sum() / 400 == pytest.approx(regret.mean, abs=1.5 * regret.margin)


def test_a_refit_starts_from_the_very_policy_that_it_is_given():
    features, shipped = rehearsed(load_policy(), 2)[0], load_policy()
    same = Critic(torch.from_numpy(features), shipped).policy()
    for each in features:
        assert same(each) == pytest.approx(shipped(each), abs=1e-4)
