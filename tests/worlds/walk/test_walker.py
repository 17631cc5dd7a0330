from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskgaze.behaviours.walking.rules import WalkRules
from taskgaze.routines import Frame
from taskgaze.worlds.walk.street import Street
from taskgaze.worlds.walk.walker import Walker
from tests.walking import walk_through

STEADY = WalkRules(heading_noise_rad=0, position_noise_m=0)


def walker_among(litter=(), obstacles=(), length_m=40.0, rules=STEADY):
    rng = np.random.default_rng(0)
    street = Street.lay_out(rules, length_m, rng)
    street = replace(
        street, litter=np.array(litter, complex), obstacles=np.array(obstacles, complex)
    )
    return Walker(street, rules, 3000, rng)


def rewards(walker, turns_rad):
    return [walker.step(0.39, turn_rad) for turn_rad in turns_rad]


def test_litter_pays_once_and_only_within_reach():
    assert rewards(walker_among(litter=[0.6, 1.17 + 0.31j]), [0] * 4) == [7, 5, 5, 5]


def test_a_collision_costs_at_every_step_that_it_lasts():
    assert rewards(walker_among(obstacles=[0.98]), [0] * 4) == [5, 1, 1, 5]


def test_neither_the_grass_nor_the_ground_past_the_end_pays():
    assert rewards(walker_among(), [1.5, 0, 0, 0]) == [5, 5, 5, 4]
    assert rewards(walker_among(length_m=1.0), [0] * 4) == [5, 5, 4, 4]


def test_steps_stray_by_the_stated_noise_and_odometry_does_not_see_it():
    walker = walker_among(rules=WalkRules(heading_noise_rad=0.08, position_noise_m=0.06))
    rewards(walker, [0] * 3000)
    places, yaws_rad = (np.array(column) for column in list(zip(*walker.path, strict=True))[:2])
    drifts = np.diff(places) * np.exp(-1j * yaws_rad[1:]) - 0.39
    measured = np.diff(yaws_rad).std(), drifts.real.std(), drifts.imag.std()
    assert measured == pytest.approx((0.08, 0.06, 0.06), rel=0.05)
    assert (walker.odometry.y_m, walker.odometry.yaw_rad) == (0, 0)


@given(st.integers(0, 999), st.floats(0, 40), st.floats(-2, 2))
def test_a_place_on_a_bending_pavement_is_found_again(seed, along_m, across_m):
    street = Street.lay_out(WalkRules(bend_per_m=0.05), 40.0, np.random.default_rng(seed))
    found_m = street.locate(street.place(along_m, across_m)[0], along_m - 0.4)
    assert found_m[0] == pytest.approx(along_m, abs=0.1)
    assert found_m[1] == pytest.approx(across_m, abs=0.01)


@pytest.mark.parametrize("blocked_share", [0.0, 0.33, 0.66])
def test_in_the_paper_only_the_winner_perceives_unless_it_is_blocked(blocked_share):
    settings = f"world.blocked_share={blocked_share}", "world.steps=600"
    *_, seen, gazes = zip(*walk_through("walk-paper", 1, *settings), strict=True)
    looks = [
        (set(now.measurements), then.winner) for now, then in zip(seen[1:], gazes, strict=False)
    ]
    assert all(labels <= {winner} for labels, winner in looks)
    assert np.mean([not labels for labels, _ in looks]) == pytest.approx(blocked_share, abs=0.06)


def test_the_rendered_walk_gives_only_pixels_and_odometry():
    for _, sensed, _, _ in walk_through("walk", 0, "world.steps=3"):
        assert isinstance(sensed, Frame)
        assert (sensed.rgb.shape, sensed.rgb.dtype) == ((120, 160, 3), np.uint8)


def test_every_arbiter_meets_the_same_street():
    streets = [
        next(walk_through("walk-paper", seed, arbiter=arbiter))[0].walker.street
        for seed, arbiter in [(3, "random"), (3, "oracle"), (4, "random")]
    ]
    assert streets[0].litter.tolist() == streets[1].litter.tolist() != streets[2].litter.tolist()
