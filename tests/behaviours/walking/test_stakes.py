import numpy as np
import pytest

from taskgaze.behaviours import BEHAVIOURS
from taskgaze.behaviours.protocols import NOW, bid
from taskgaze.behaviours.walking.values import look_up
from taskgaze.geometry.view import View
from taskgaze.plugins import Choice
from taskgaze.records import Measurement, Observation
from taskgaze.scenario import Stream, load_scenario

CONTEXT = load_scenario("walk").context(0, Stream.AGENT)
VIEW = View(CONTEXT.camera.lens, 0.0, -0.5, 1.6)


def having_seen(label, *places_m, sd_m=0.15):
    behaviour = BEHAVIOURS.configure(Choice(type=label)).build(CONTEXT)
    found = [Measurement(place_m, np.eye(2) * sd_m**2) for place_m in places_m]
    behaviour.update(Observation(stamp_s=0.0, measurements={label: found}, all_round=True), VIEW)
    return behaviour


def ground_under(aim_rad, drop_m):
    return drop_m / np.tan(-aim_rad[1]) * np.array([np.cos(aim_rad[0]), np.sin(aim_rad[0])])


@pytest.mark.parametrize("label", ["litter", "obstacles"])
@pytest.mark.parametrize("others_q", [(0, 0, 0), (0, 0.15, -0.1)])
def test_a_tracks_loss_is_equation_2_over_the_steps_length(label, others_q):
    behaviour, rest = having_seen(label, (1.1, 0.05), sd_m=0.25), np.array(others_q, float)
    q = rest + look_up(
        behaviour.table, np.random.default_rng(0).normal((1.1, 0.05), 0.25, (10**5, 2))
    )
    by_sampling = q.max(axis=1).mean() - q.mean(axis=0).max()
    loss_per_s = behaviour.stakes(rest).loss_per_s(NOW)[0, 0]
    assert loss_per_s * 0.3 == pytest.approx(by_sampling, rel=0.2)


def test_nothing_is_at_stake_if_the_others_have_settled_the_action():
    behaviour = having_seen("litter", (1.1, 0.05))
    assert bid(behaviour.stakes(np.array([0, 9.0, 0]))) < 0.02 * bid(behaviour.stakes(None))


@pytest.mark.parametrize("label", ["litter", "obstacles"])
def test_with_nothing_tracked_the_bid_grows_as_the_cleared_ground_runs_out(label):
    now, soon, late = (
        having_seen(label).stakes(None).loss_per_s(np.array([0, 2.1, 3.9])).sum(axis=1)
    )
    assert now < soon < late
    assert late > 20 * now


def test_the_eye_lands_on_the_litters_centre_and_the_obstacles_near_edge():
    litter_rad = having_seen("litter", (2.0, 0.0)).stakes(None).aims_rad(0.0)[0]
    np.testing.assert_allclose(ground_under(litter_rad, 1.55), (2.0, 0.0), atol=1e-6)
    obstacle_rad = having_seen("obstacles", (2.0, 0.3)).stakes(None).aims_rad(0.0)[0]
    np.testing.assert_allclose(ground_under(obstacle_rad, 1.38), (2.03, 0.08), atol=0.01)


def test_the_eye_lands_on_the_edge_of_the_pavement_that_is_nearer():
    pavement = BEHAVIOURS.configure(Choice(type="pavement")).build(CONTEXT)
    left_edge = Measurement((2.0, 0.5, np.pi), np.eye(3) * 1e-8)
    pavement.update(Observation(stamp_s=0.0, measurements={"pavement": [left_edge]}), VIEW)
    aim_rad = pavement.stakes(None).aims_rad(0.0)[0]
    assert ground_under(aim_rad, 1.6)[1] == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("label", ["litter", "obstacles", "pavement"])
def test_a_look_at_a_thing_sees_it_and_lowers_its_loss_and_a_look_away_does_not(label):
    behaviour = having_seen(label, *[(1.5, 0.05)] * (label != "pavement"))
    stakes, away_rad = behaviour.stakes(None), np.array([3.0, 0.0])
    at_rad, later_s = stakes.aims_rad(0.3)[0], np.array([0.3])
    p_at, p_away = stakes.p_seen(np.array([at_rad, away_rad]), 0.3)[:, 0]
    assert p_at > 0.6 > 0.01 > p_away
    unlooked = stakes.loss_per_s(later_s)
    assert unlooked.shape == (1, len(stakes.names))
    assert stakes.after_look(at_rad, 0.3).loss_per_s(NOW)[0, 0] < 0.8 * unlooked[0, 0]
    np.testing.assert_allclose(
        stakes.after_look(away_rad, 0.3).loss_per_s(NOW), unlooked, atol=1e-6
    )


def test_a_forecast_keeps_its_things_even_once_they_would_be_passed():
    stakes = having_seen("litter", (0.5, 0.4), (3.0, 0.0)).stakes(None)
    assert stakes.loss_per_s(np.array([0, 1.5])).shape == (2, len(stakes.names))
    assert len(stakes.aims_rad(1.5)) == len(stakes.names)
