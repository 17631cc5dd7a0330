from math import inf, nan, radians

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taskgaze import InputError
from taskgaze.heads import Guard
from taskgaze.robot import HeadSettings


def head(**changes):
    limits = {"pan_limits_deg": (-90, 90), "tilt_limits_deg": (-30, 45), "max_speed_deg_s": 120}
    return HeadSettings(**limits | changes)


goals = st.floats(-3, 3) | st.sampled_from([nan, inf, -inf, 1e300])
scripts = st.lists(st.tuples(goals, goals, st.integers(1, 60)), min_size=1, max_size=12)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(scripts, st.floats(50, 5000), st.floats(0.02, 2))
def test_any_goals_keep_limits_speed_and_acceleration(script, acceleration, hold_after_s):
    limits = head(max_acceleration_deg_s2=acceleration, hold_after_s=hold_after_s)
    fine, coarse, poses, dt_s = Guard(limits), Guard(limits), [(0.0, 0.0)] * 2, 1 / 64
    for pan, tilt, steps in script:
        for guard in (fine, coarse):
            guard.set_goal(pan, tilt, (len(poses) - 2) * dt_s)
        for _ in range(steps):
            poses.append(fine.advance((len(poses) - 1) * dt_s))
        assert coarse.advance((len(poses) - 2) * dt_s) == pytest.approx(poses[-1], abs=1e-6)
    assert all(limits.clamp(*pose) == pose for pose in poses)
    assert np.abs(np.diff(poses, axis=0)).max() / dt_s <= limits.max_speed_rad_s + 1e-6
    assert np.abs(np.diff(poses, 2, axis=0)).max() / dt_s**2 <= radians(acceleration) + 1e-3


def test_a_move_takes_the_textbook_time_and_lands_exactly():
    guard = Guard(head(max_speed_deg_s=60, max_acceleration_deg_s2=120, hold_after_s=9))
    guard.set_goal(radians(90), radians(-7.5), 0.0)  # d/v + v/a = 2 s; 2√(d/a) = 0.5 s
    assert guard.advance(0.25) == pytest.approx((radians(3.75), radians(-3.75)))
    assert guard.advance(1.0) == (pytest.approx(radians(45)), radians(-7.5))
    assert guard.advance(1.99)[0] < radians(90)
    assert guard.advance(2.001)[0] == radians(90)


def test_by_default_it_is_still_within_a_quarter_second_of_the_last_goal():
    guard = Guard(head())
    guard.set_goal(1.5, 0.0, 0.0)
    guard.set_goal(1.5, 0.0, 0.1)
    stopped = guard.advance(0.1 + 0.23)
    assert guard.holding
    assert 0 < stopped[0] < 1.5
    assert guard.advance(60.0) == stopped


def test_reset_forgets_the_old_goal():
    guard = Guard(head(hold_after_s=9))
    guard.set_goal(-1.0, 0.0, 0.0)
    guard.advance(0.2)
    guard.reset(1.2, 0.1)
    assert guard.advance(0.3) == guard.advance(5.0) == (1.2, 0.1)


def test_from_outside_the_limits_it_ramps_in_without_a_jump():
    guard = Guard(head(hold_after_s=9))
    guard.reset(2.5, 0.0)
    guard.set_goal(3.0, 0.0, 0.0)
    assert 2.49 < guard.advance(0.01)[0] < 2.5
    assert guard.advance(2.0)[0] == radians(90)


def test_a_clock_that_goes_back_causes_no_jump():
    guard = Guard(head(hold_after_s=9))
    guard.set_goal(1.5, 0.0, 30.0)
    before = guard.advance(30.2)
    assert guard.advance(0.0) == before
    assert guard.holding


def test_a_pose_that_is_not_a_number_is_refused():
    with pytest.raises(InputError, match="finite"):
        Guard(head()).reset(nan, 0.0)
