from collections import deque

import numpy as np
import pytest

from taskgaze.arbiters.lookahead.reckoning import Reckoning
from taskgaze.heads.guard import Guard
from taskgaze.robot import HeadSettings

SPEED_RAD_S = 2.0


def errors_rad(move, rate_hz, delay_frames):
    """Sweep to and fro; return the reckoning, and how far it is from the head at each frame."""
    reckoning, poses, errors = Reckoning(SPEED_RAD_S, 0.0), deque([0.0] * (delay_frames + 1)), []
    for frame in range(40 * rate_hz):
        time_s = frame / rate_hz
        errors.append(reckoning.update(1.8e9 + time_s, poses.popleft(), 0.0)[0])
        now_rad = poses[-1] if poses else errors[-1]
        errors[-1] -= now_rad
        reckoning.send(goal_rad := 2.0 * np.sign(np.sin(3 * time_s + 1.5)), 0.0)
        poses.append(move(now_rad, goal_rad, time_s))
    return reckoning, np.array(errors[3 * rate_hz :])


@pytest.mark.parametrize(("rate_hz", "delay_frames"), [(10, 1), (10, 4), (30, 3), (60, 14)])
def test_an_unstated_delay_is_learned(rate_hz, delay_frames):
    def move(now_rad, goal_rad, _):
        return now_rad + np.clip(goal_rad - now_rad, -SPEED_RAD_S / rate_hz, SPEED_RAD_S / rate_hz)

    reckoning, errors = errors_rad(move, rate_hz, delay_frames)
    assert reckoning.delay_s == pytest.approx(delay_frames / rate_hz, abs=0.011)
    assert np.abs(errors).max() < 0.011 * SPEED_RAD_S


def test_a_head_that_accelerates_is_reckoned_alike_in_both_directions():
    limits = {"pan_limits_deg": (-170, 170), "tilt_limits_deg": (0, 0)}
    guard = Guard(HeadSettings(**limits, max_speed_deg_s=np.degrees(SPEED_RAD_S)))

    def move(_, goal_rad, time_s):
        guard.set_goal(goal_rad, 0.0, time_s)
        return guard.advance(time_s + 1 / 30)[0]

    reckoning, errors = errors_rad(move, 30, 3)
    assert reckoning.delay_s == pytest.approx(0.1 + 0.08, abs=0.021)
    assert abs(errors.mean()) < 0.01


def test_a_head_that_is_stuck_is_not_reckoned_to_have_left():
    _, errors = errors_rad(lambda *_: 0.0, 10, 1)
    assert np.abs(errors).max() <= 0.5 * SPEED_RAD_S + 1e-3
