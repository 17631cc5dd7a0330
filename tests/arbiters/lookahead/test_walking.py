import numpy as np
import pytest

from taskgaze.arbiters.lookahead import ballot
from taskgaze.arbiters.lookahead.walking import load_policy, single_precision
from taskgaze.behaviours.protocols import Prospect
from tests.walking import walk_through


def winners(*changes, arbiter="lookahead"):
    steps = walk_through("walk-paper", 3, "world.steps=40", *changes, arbiter=arbiter)
    return [gaze.winner for *_, gaze in steps]


def random_prospect(rng):
    roots = rng.normal(0, 0.2, (2, 3, 3))
    covariances = roots @ roots.transpose(0, 2, 1)
    return Prospect(1.0, rng.random(), rng.normal(size=3), covariances, rng.random(2) / 10)


def chosen(prospects):
    features, seated = ballot.describe(tuple(prospects), ballot.no_history(len(prospects)))
    return seated[ballot.best_seat(single_precision(load_policy()), features, len(seated))]


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_the_order_of_the_behaviours_does_not_matter(count):
    rng = np.random.default_rng(count)
    for _ in range(20):
        prospects, order = [random_prospect(rng) for _ in range(count)], rng.permutation(count)
        assert order[chosen([prospects[each] for each in order])] == chosen(prospects)


def test_the_compiled_scores_are_the_stored_networks():
    rng, policy = np.random.default_rng(0), load_policy()
    for features in rng.random((20, ballot.FEATURES), np.float32):
        costs = [policy(features[seating])[0] for seating in ballot.SEATINGS]
        assert ballot.best_seat(single_precision(policy), features, 3) == np.argmin(costs)


def test_the_unit_of_reward_does_not_matter():
    assert winners(*(f"behaviours.{index}.importance=64" for index in range(3))) == winners()


def test_far_from_its_training_it_is_most_to_gain():
    lopsided = "behaviours.litter.importance=30"
    assert winners(lopsided) == winners(lopsided, arbiter="most-to-gain")
    assert winners() != winners(arbiter="most-to-gain")


def test_a_behaviour_that_is_switched_off_gets_no_look():
    assert set(winners("behaviours.litter.importance=0")) == {"pavement", "obstacles"}


def test_a_narrow_eye_gets_a_reachable_view_with_a_winner_and_a_reason():
    for *_, gaze in walk_through("walk", 0, "world.steps=8", arbiter="lookahead"):
        assert f"serves {gaze.winner} most" in gaze.reason
        assert np.radians(-70) <= gaze.tilt_rad < 0
