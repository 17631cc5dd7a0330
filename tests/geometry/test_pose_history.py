from math import nan

import pytest

from taskgaze.geometry.pose_history import PoseHistory


@pytest.fixture
def turning():
    history = PoseHistory()
    for tick in range(101):
        history.add(30 + tick / 50, tick / 50, -tick / 100)
    return history


def test_a_late_frame_gets_the_pose_of_its_own_moment(turning):
    assert turning.at(31.807) == pytest.approx((1.807, -0.9035))


def test_the_motion_carries_on_for_one_interval_only(turning):
    assert turning.at(32.01)[0] == pytest.approx(2.01)
    assert turning.at(32.4)[0] == pytest.approx(2.02)


def test_a_moment_far_from_every_reading_has_no_pose(turning):
    turning.add(40.0, 0.0, 0.0)
    assert [turning.at(stamp_s) for stamp_s in (29.0, 36.0, 41.0, nan)] == [None] * 4
    assert turning.at(39.9) == (0.0, 0.0)
    assert PoseHistory().at(0.0) is None


def test_overtaken_and_broken_readings_are_dropped(turning):
    turning.add(31.9, 9.0, 9.0)
    turning.add(32.02, nan, 0.0)
    assert turning.at(31.9) == pytest.approx((1.9, -0.95))
    assert turning.at(32.02) == pytest.approx((2.02, -1.01))


def test_a_clock_that_restarts_clears_the_past(turning):
    turning.add(1.0, 0.5, 0.1)
    assert (turning.at(1.0), turning.at(31.0)) == ((0.5, 0.1), None)
