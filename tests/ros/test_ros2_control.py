"""The drivers' contract, for the one whose device is a pair of topics."""

import time
from math import radians

import numpy as np
import pytest

from taskgaze.heads import HeadError
from taskgaze.heads.mount import MountedHead
from taskgaze.heads.servo import HeadServo
from taskgaze.health import Level
from taskgaze.robot import HeadSettings
from taskgaze.ros import control_link
from tests.ros.devices import Controller, robot
from tests.ros.rig import Rig, wait_for


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path, namespace="") as rig:
        yield rig


def head_with(limits=(), **driver):
    joints = {"controller": "neck", "pan_joint": "yaw", "tilt_joint": "nod"}
    given = {key: value for key, value in {**joints, **driver}.items() if value is not None}
    head = robot(head={"driver": {"type": "ros2_control", **given}, **dict(limits)})["head"]
    return HeadSettings.model_validate(head)


def near(**positions_rad):
    return pytest.approx(positions_rad, abs=1e-6)


@pytest.mark.parametrize("interface", ["trajectory", "position"])
def test_it_holds_where_it_finds_the_head_and_applies_signs_and_zeros(rig, interface):
    neck = Controller(rig, interface, {"nod": -0.2, "yaw": 0.5})
    head = head_with(interface=interface, tilt_first=True, tilt_sign=-1, pan_zero_deg=10)
    with HeadServo(head) as servo:
        assert wait_for(lambda: servo.pose_rad) == pytest.approx((0.5 - radians(10), 0.2))
        wait_for(lambda: neck.commands)
        assert neck.positions_rad == near(yaw=0.5, nod=-0.2)
        wait_for(
            lambda: neck.positions_rad == near(yaw=radians(110), nod=radians(30)),
            lambda: servo.set_goal(9, -9),
        )
    assert not neck.refusals


def test_a_goal_repeated_ten_times_a_second_is_one_smooth_move(rig, monkeypatch):
    # On a busy machine this process can pause for long enough to pass for an outage.
    monkeypatch.setattr(control_link, "_SILENT_S", 60)
    monkeypatch.setattr("taskgaze.heads.servo.STALL_S", 60)
    neck = Controller(rig, "trajectory", {"yaw": 0.0, "nod": 0.0})

    def repeat():
        servo.set_goal(1.0, 0.0)
        time.sleep(0.08)

    with HeadServo(head_with({"hold_after_s": 30})) as servo:
        wait_for(lambda: neck.positions_rad == near(yaw=1.0, nod=0.0), repeat)
        for _ in range(3):
            repeat()
        commands = neck.commands
        for _ in range(5):
            repeat()
        assert neck.commands == commands
    assert (np.diff([each["yaw"] for each in neck.trace]) > -1e-9).all()
    assert not neck.refusals


def test_after_an_outage_the_head_resumes_from_where_it_was_left(rig):
    neck = Controller(rig, "trajectory", {"yaw": 0.0, "nod": 0.0})
    with HeadServo(head_with()) as servo:
        wait_for(
            lambda: neck.positions_rad == near(yaw=-0.2, nod=0), lambda: servo.set_goal(-0.2, 0)
        )
        neck.active = False
        wait_for(lambda: servo.health.level is Level.ERROR)
        assert "/joint_states" in servo.health.message
        neck.push_to({"yaw": 1.2, "nod": 0.3})
        neck.trace.clear()
        commands, neck.active = neck.commands, True
        wait_for(lambda: servo.pose_rad and neck.commands > commands and len(neck.trace) > 20)
        assert all(each == near(yaw=1.2, nod=0.3) for each in list(neck.trace))


def test_a_fixed_axis_needs_no_joint(rig):
    neck = Controller(rig, "trajectory", {"yaw": 0.0})
    with HeadServo(head_with({"tilt_limits_deg": [0, 0]}, tilt_joint=None)) as servo:
        wait_for(lambda: neck.positions_rad == near(yaw=0.2), lambda: servo.set_goal(0.2, 0.4))
    assert not neck.refusals


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"tilt_joint": "wheel"}, "no position for wheel"),
        ({"controller": "nek"}, "No controller listens on /nek/joint_trajectory"),
    ],
)
def test_a_failed_open_names_the_cause_and_closing_is_always_safe(rig, monkeypatch, mistake, cause):
    monkeypatch.setattr(control_link, "_CONNECT_S", 0.5)
    Controller(rig, "trajectory", {"yaw": 0.0, "nod": 0.0})
    head = MountedHead(head_with(**mistake))

    def fails_so():
        head.close()
        with pytest.raises(HeadError) as failure:
            head.open()
        return cause in str(failure.value)

    wait_for(fails_so)
    head.close()
    head.close()
