from math import radians, tau

import pytest

from taskgaze import InputError
from taskgaze.heads import HeadError
from taskgaze.heads.mount import MountedHead
from taskgaze.heads.servo import HeadServo
from taskgaze.robot import HeadSettings
from tests.heads.emulators.dynamixel import DynamixelBus
from tests.heads.rigs import in_degrees, near, wait_for

SERVOS = ["xl430", "ax12", "mx28", "sts3215"]


@pytest.mark.parametrize(
    ("make", "pan_deg", "packet"),
    [
        ("xl430", -135, "FF FF FD 00 01 09 00 03 74 00 00 02 00 00 CA 89"),
        ("xl430", 0, "FF FF FD 00 01 07 00 02 84 00 04 00 1D 15"),
        ("ax12", 0, "FF FF 01 05 03 1E 00 02 D6"),
        ("ax12", 0, "FF FF 01 04 02 24 02 D2"),
        ("sts3215", 0, "FF FF 01 04 02 38 02 BE"),
    ],
)
def test_the_makers_example_packets_go_out(make, pan_deg, packet, plug_in):
    rig = plug_in(make)
    rig.opened().move(radians(pan_deg), 0)
    assert bytes.fromhex(packet) in rig.wire.heard


def test_the_emulator_gives_the_manuals_example_reply():
    bus = DynamixelBus(1060)
    bus.motors[0].place(166)
    reply = bus.receive(bytes.fromhex("FF FF FD 00 01 07 00 02 84 00 04 00 1D 15"))
    assert reply == [bytes.fromhex("FF FF FD 00 01 08 00 55 00 A6 00 00 00 8C C0")]


@pytest.mark.parametrize("make", SERVOS)
def test_a_head_turned_by_hand_while_limp_stays_put_when_torque_returns(make, plug_in):
    rig, now_s = plug_in(make), [0.0]
    rig.mounted = MountedHead(rig.head())
    servo = HeadServo(
        rig.head().model_copy(update={"hold_after_s": 99}), rig.mounted, clock=lambda: now_s[0]
    )
    servo.connect()
    servo.set_goal(radians(-80), 0)
    now_s[0] = 0.1
    servo.tick()
    rig.device.motors[0].change(powered=False)
    rig.turn_by_hand(83, 0)
    now_s[0] = 0.2
    servo.tick()
    assert "lost its torque" in servo.health.message
    for now_s[0] in range(1, 6):
        servo.tick()
        assert rig.pose_deg == near(83, 0)
    assert in_degrees(servo.pose_rad) == near(83, 0)


def test_an_x_servo_that_counted_past_a_turn_holds_within_it(plug_in):
    rig = plug_in("xl430")
    rig.device.motors[0].place(3000 - 4096)
    rig.opened()
    assert rig.device.motors[0].goal == rig.device.motors[0].position == 3000


@pytest.mark.parametrize(("offset", "counts"), [(500, 4500), (-500, -400)])
def test_a_homing_offset_never_sends_an_x_servo_round_a_turn(offset, counts, plug_in):
    rig = plug_in("xl430")
    rig.device.servos[1].memory[20:24] = offset.to_bytes(4, "little", signed=True)
    rig.device.motors[0].place(counts)
    with pytest.raises(HeadError, match=f"rests at {counts}, outside"):
        rig.opened()
    assert not rig.device.motors[0].powered


def test_an_sts_servo_that_counted_past_a_turn_is_not_sent_round_it(plug_in):
    rig = plug_in("sts3215")
    servo = rig.device.servos[1]
    servo.apply_write = lambda *_: 0  # or the simulator would fold its position
    servo.memory[56:58] = b"\x64\x80"
    with pytest.raises(HeadError, match="rests at -100, outside"):
        rig.opened()


def test_a_servo_that_holds_just_past_its_limit_is_taken_over_there(plug_in):
    rig = plug_in("xl430")
    rig.device.motors[0].change(powered=True)
    rig.device.servos[1].memory[116:120] = (-2).to_bytes(4, "little", signed=True)
    rig.device.motors[0].place(-2)
    rig.opened()
    assert rig.device.motors[0].goal == 0


def test_a_watchdog_that_tripped_under_another_program_is_cleared(plug_in):
    rig = plug_in("xl430")
    rig.device.servos[1].memory[98] = 0xFF
    rig.opened()
    rig.go(5, 0)


def test_x_positions_are_twos_complement(plug_in):
    rig = plug_in("xl430")
    head = rig.opened()
    rig.device.motors[0].place(-1)  # FF FF FF FF
    assert head.read()[0] == pytest.approx((-1 - 2048) * tau / 4096)


def test_sts_positions_are_sign_and_magnitude(plug_in):
    rig = plug_in("sts3215")
    head = rig.opened()
    rig.device.servos[1].memory[56:58] = b"\x64\x80"
    assert head.read()[0] == pytest.approx((-100 - 2048) * tau / 4096)


@pytest.mark.parametrize(("speed_deg_s", "units"), [(0.01, 1), (137.4, 100)])
def test_the_speed_cap_matches_the_file_and_is_never_zero(speed_deg_s, units, plug_in):
    rig = plug_in("xl430")
    rig.mounted = MountedHead(HeadSettings(**rig.section() | {"max_speed_deg_s": speed_deg_s}))
    rig.mounted.open()
    assert rig.device.servos[1].get(112) == units


@pytest.mark.parametrize(
    ("make", "address", "content", "cause"),
    [
        ("xl430", 11, b"\x01", "Operating Mode"),
        ("xl430", 10, b"\x04", "Drive Mode"),
        ("xl430", 0, b"\x5e\x01", "model 350"),
        ("xl430", 48, b"\xe8\x03", "outside its own limits of 0 to 1000"),
        ("ax12", 6, bytes(4), "turn endlessly"),
        ("sts3215", 33, b"\x01", "mode to 0"),
    ],
)
def test_a_servo_that_is_unsafe_to_drive_is_refused(make, address, content, cause, plug_in):
    rig = plug_in(make)
    rig.device.servos[2].memory[address : address + len(content)] = content
    with pytest.raises(HeadError, match=f"Servo 2.*{cause}"):
        rig.opened()


@pytest.mark.parametrize(("make", "error"), [("xl430", 0x80), ("ax12", 0x24), ("sts3215", 0x24)])
def test_every_fault_that_a_servo_reports_is_named(make, error, plug_in):
    rig = plug_in(make)
    head = rig.opened()
    rig.device.servos[2].error, rig.device.servos[2].memory[70] = error, 0x24
    with pytest.raises(HeadError, match="Servo 2 reports: overheating, overload"):
        head.read()


def test_a_silent_servo_is_an_error_and_not_position_zero(plug_in):
    rig = plug_in("xl430")
    head = rig.opened(timeout_s=0.3)
    del rig.device.servos[1]
    with pytest.raises(HeadError, match=r"Servo 1 does not answer on .* at 57600 baud"):
        head.read()


def test_goals_stay_within_the_servos_own_limits(plug_in):
    rig = plug_in("sts3215")
    rig.opened().move(-4.0, 4.0)
    wait_for(lambda: rig.pose_deg == near(-180, 180))


def test_a_fixed_axis_needs_no_servo_but_a_moving_one_does(plug_in):
    rig = plug_in("xl430")
    del rig.device.servos[2]
    with pytest.raises(InputError, match=r"head\.driver\.tilt_id: is required"):
        rig.opened(tilt_id=None)
    rig.mounted = MountedHead(
        HeadSettings(**rig.section(tilt_id=None) | {"tilt_limits_deg": [0, 0]})
    )
    rig.mounted.open()
    rig.go(5, 0)
