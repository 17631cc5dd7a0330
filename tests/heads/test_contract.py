"""What every driver must do, against an emulator of its device."""

from math import radians

import numpy as np
import pytest

from taskgaze.heads import HeadError
from taskgaze.heads.mount import MountedHead
from taskgaze.heads.servo import HeadServo
from taskgaze.health import Level
from tests.heads.rigs import MAKES, in_degrees, near, wait_for


@pytest.fixture(params=MAKES)
def rig(request, plug_in):
    return plug_in(request.param)


def test_it_holds_where_it_finds_the_head_then_moves_both_ways(rig):
    rig.turn_by_hand(20, -10)
    head = rig.opened()
    assert in_degrees(head.read()) == near(20, -10)
    assert rig.pose_deg == near(20, -10)
    for pose_deg in ((-6, 4), (3, -2)):
        rig.go(*pose_deg)
        wait_for(lambda pose_deg=pose_deg: in_degrees(head.read()) == near(*pose_deg))


def test_signs_and_zeros_apply_both_ways(rig):
    head = rig.opened(pan_sign=-1, tilt_sign=-1, pan_zero_deg=10, tilt_zero_deg=-5)
    assert in_degrees(head.read()) == near(10, -5)
    head.move(radians(4), radians(-8))
    wait_for(lambda: rig.pose_deg == near(6, 3), head.read)


def test_unplugging_is_named_and_the_head_resumes_from_where_it_is(rig):
    readings_deg = []
    with HeadServo(
        rig.head(), on_pose=lambda _, *pose: readings_deg.append(in_degrees(pose))
    ) as servo:
        wait_for(
            lambda: rig.pose_deg == near(-8, 5), lambda: servo.set_goal(radians(-8), radians(5))
        )
        rig.wire.unplug()
        wait_for(lambda: str(rig.driver["port"]) in servo.health.message)
        assert (servo.health.level, servo.pose_rad) == (Level.ERROR, None)

        for motor in rig.device.motors:
            motor.change(powered=False)
        rig.turn_by_hand(75, 20)
        if "pan_id" not in rig.driver:  # these have no torque switch, and hold once they have power
            for motor in rig.device.motors:
                motor.change(powered=True, goal=motor.position)
        readings_deg.clear()
        rig.wire.plug()
        wait_for(lambda: len(readings_deg) >= 3)
        assert all(reading == near(75, 20) for reading in readings_deg)
        wait_for(lambda: rig.pose_deg == near(90, 25), lambda: servo.set_goal(9, 9))
    assert (np.max(readings_deg, axis=0) < (90.3, 25.3)).all()


@pytest.mark.parametrize("make", [make for make in MAKES if make not in ("onvif", "example")])
def test_noise_on_the_line_never_becomes_a_pose(make, plug_in):
    rig, rng = plug_in(make), np.random.default_rng(0)
    rig.turn_by_hand(12, 7)
    head = rig.opened(timeout_s=1)
    for _ in range(15):
        rig.wire.noise.append(rng.bytes(rng.integers(1, 60)) + b"\r\n")
        assert in_degrees(head.read()) == near(12, 7)


def test_a_failed_open_names_the_port_and_closing_is_always_safe(rig):
    head = MountedHead(rig.head())
    head.close()
    rig.wire.unplug()
    with pytest.raises(HeadError, match=str(rig.driver["port"])):
        head.open()
    head.close()
    head.close()


@pytest.mark.parametrize("make", ["ax12", "ptu"])
def test_an_answer_that_comes_late_is_not_taken_for_the_next_one(make, plug_in):
    rig = plug_in(make)
    rig.turn_by_hand(12, 7)
    head = rig.opened(timeout_s=0.5)
    rig.wire.delays_s += [0.1, 0.7]
    assert [in_degrees(head.read()) for _ in range(2)] == [near(12, 7)] * 2
