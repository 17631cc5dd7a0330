import errno
import json

import pytest
import serial

from taskgaze.heads import HeadError, bus_servos
from taskgaze.heads.checkup import check_head
from tests.heads.emulators.dynamixel import DynamixelBus
from tests.heads.rigs import near


def test_a_good_head_makes_small_moves_and_ends_where_it_began(plug_in, cli):
    rig = plug_in("xl430")
    rig.turn_by_hand(88, 0)
    robot = {
        "camera": {"width_px": 640, "height_px": 480, "hfov_deg": 60},
        "head": rig.section(),
        "behaviours": ["explore"],
    }
    (cli.folder / "robot.yaml").write_text(json.dumps(robot))
    connected, pan, tilt = cli.json("head", "check", "robot.yaml")["passed"]
    assert "pan 88.0°" in connected
    assert "went 5° and back. If it did not first turn right" in pan
    assert "first turn up" in tilt
    assert rig.pose_deg == pytest.approx((88, 0), abs=1)
    assert "does not exist" in cli.error(
        "head", "check", "robot.yaml", "--set=head.driver.port=COM3"
    )


@pytest.fixture(autouse=True)
def patient_search(monkeypatch):
    """An emulator on a busy machine answers later than any servo."""
    monkeypatch.setattr(bus_servos, "SEARCH_TIMEOUT_S", 0.3)
    monkeypatch.setattr(bus_servos, "SEARCHED_IDS", range(3))


def fault_of(head):
    with pytest.raises(HeadError) as error:
        list(check_head(head))
    return str(error.value)


def test_a_wrong_id_is_named_with_those_that_answer(plug_in):
    rig = plug_in("sts3215")
    fault = fault_of(rig.head(tilt_id=7, timeout_s=0.2))
    assert "Servo 7 does not answer" in fault
    assert "these servo ids answer: 1, 2" in fault


@pytest.mark.parametrize(
    ("make", "baud"), [("sts3215", 500_000), ("ptu", 19_200), ("visca", 38_400)]
)
def test_a_wrong_baud_rate_is_named_with_the_right_one(make, baud, plug_in):
    rig = plug_in(make)
    rig.wire.baud = baud
    assert f"With `baud: {baud}`" in fault_of(rig.head(timeout_s=0.15))
    assert rig.pose_deg == near(0, 0)


def test_a_wrong_protocol_is_named(plug_in):
    rig = plug_in("xl430")
    rig.wire.device = DynamixelBus(29)
    assert "(on `protocol: 1`)" in fault_of(rig.head(timeout_s=0.1))


def test_a_port_in_use_is_named(plug_in):
    rig = plug_in("ptu")
    rig.opened()
    assert "in use by another program" in fault_of(rig.head())


def test_a_missing_permission_is_named(plug_in, monkeypatch):
    def refuse(*_, **__):  # as pyserial words it; the tests may run as root, whom nothing stops
        raise serial.SerialException(errno.EACCES, "could not open port")

    monkeypatch.setattr(serial, "Serial", refuse)
    assert "usermod -aG dialout" in fault_of(plug_in("ptu").head())


def test_a_head_outside_its_limits_is_not_moved(plug_in):
    rig = plug_in("ptu")
    rig.turn_by_hand(130, 0)
    assert "pan 130.0°, outside head.pan_limits_deg" in fault_of(rig.head())
    assert rig.pose_deg == near(130, 0)


def test_a_blocked_axis_is_named(plug_in):
    rig = plug_in("ptu")
    rig.device.motors[0].change(powered=False)
    assert "pan axis was sent to 5.0°" in fault_of(rig.head())
