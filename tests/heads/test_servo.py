from math import nan, radians

import numpy as np
import pytest

from taskgaze.heads.mount import MountedHead
from taskgaze.heads.servo import HeadServo
from taskgaze.health import Level
from taskgaze.robot import HeadSettings

HEAD = HeadSettings(pan_limits_deg=(-120, 120), tilt_limits_deg=(-30, 45), max_speed_deg_s=120)
TICK_S = 0.02


class Bench:
    """A servo loop on a stepped clock, driving a head whose true speed is `speed_deg_s`."""

    def __init__(self, speed_deg_s=1000.0):
        self.now_s, self.speed_deg_s, self.fault = 0.0, speed_deg_s, None
        self.pose, self.commands = np.zeros(2), [(0.0, 0.0)]
        self.misreadings = []
        self.servo = HeadServo(HEAD, MountedHead(HEAD, self), clock=lambda: self.now_s)
        self.servo.connect()

    def open(self):
        pass

    def close(self):
        pass

    def read(self):
        if self.fault:
            raise self.fault
        return self.misreadings.pop() if self.misreadings else tuple(self.pose)

    def move(self, pan_rad, tilt_rad):
        self.commands.append((pan_rad, tilt_rad))

    def run(self, duration_s, goal=None):
        for _ in range(round(duration_s / TICK_S)):
            self.now_s += TICK_S
            if goal:
                self.servo.set_goal(*goal)
            self.servo.tick()
            reach = radians(self.speed_deg_s) * TICK_S
            self.pose += np.clip(self.commands[-1] - self.pose, -reach, reach)


@pytest.mark.parametrize("speed_deg_s", [1000, 40])
def test_the_head_is_still_within_a_quarter_second_of_the_last_goal(speed_deg_s):
    bench = Bench(speed_deg_s)
    bench.run(0.6, (2.0, 0.0))
    assert bench.servo.health.level == Level.OK
    bench.run(0.24)
    held = bench.pose.copy()
    bench.run(3)
    assert (bench.pose == held).all()
    assert 0.3 < held[0] < 2
    assert bench.servo.health.message == "Holding: goals have stopped."
    bench.run(4, (2.0, 0.0))
    assert bench.pose[0] == 2.0


def test_a_repeated_goal_gives_one_smooth_move_and_then_silence():
    bench = Bench()
    for _ in range(20):
        bench.servo.set_goal(radians(60), 0.0)
        bench.run(0.1)
    steps = np.diff(bench.commands, axis=0)[:, 0]
    assert len(steps) == pytest.approx((60 / 120 + 0.08) / TICK_S, abs=1)
    assert steps[5:-5] == pytest.approx(radians(120) * TICK_S)


def test_wild_goals_never_reach_the_driver():
    bench = Bench()
    for goal in ((nan, 0.0), (1e9, -1e9), (0.0, float("inf")), (-50.0, 50.0)):
        bench.run(2.5, goal)
    assert all(HEAD.clamp(*command) == command for command in bench.commands)
    assert bench.commands[-1] == (radians(-120), radians(45))


def test_a_spoilt_reading_is_neither_a_pose_nor_a_place_to_hold():
    bench = Bench()
    bench.misreadings.append((1.5, 0.0))
    assert bench.servo.connect() == (0, 0)
    bench.run(0.3, (0.1, 0.0))
    for _ in range(20):  # through the moment at which the goal lapses
        bench.misreadings.append((-1.5, 0.0))
        bench.run(TICK_S)
        assert bench.servo.pose_rad == (0.1, 0.0)
    assert bench.commands[-1] == (0.1, 0.0)


def test_a_blocked_head_is_reported_and_the_report_clears():
    bench = Bench(speed_deg_s=0)
    bench.run(2, (1.0, 0.0))
    assert "blocked" in bench.servo.health.message
    bench.speed_deg_s = 1000
    bench.run(1, (1.0, 0.0))
    assert bench.servo.health.level == Level.OK


def test_any_failure_of_a_driver_becomes_a_status_with_no_password():
    bench = Bench()
    bench.fault = KeyError("http://admin:hunter2@127.0.0.1/ptz")
    bench.run(0.1)
    assert bench.servo.health.level == Level.ERROR
    assert "127.0.0.1/ptz" in bench.servo.health.message
    assert "hunter2" not in bench.servo.health.message
    bench.fault = None
    bench.run(1, (0.1, 0.0))
    assert bench.pose[0] == pytest.approx(0.1)


def test_a_pose_that_is_not_a_number_is_an_error():
    bench = Bench()
    bench.pose[0] = nan
    bench.run(0.1, (1.0, 0.0))
    assert "nan" in bench.servo.health.message
    assert len(bench.commands) == 1
