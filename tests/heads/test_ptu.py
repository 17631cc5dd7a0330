import pytest

from taskgaze.heads import HeadError
from tests.heads.rigs import in_degrees, near


@pytest.mark.parametrize(
    "chatter",
    [
        b"### PAN-TILT CONTROLLER v2.14.0, (C)2005 Directed Perception\r\nInitializing...*\r\n",
        b"* Current Pan position is 2500\r",
        b"!T!T!P!P*\n",
        b"!P",
    ],
)
def test_prose_and_limit_hits_where_a_number_is_due_are_skipped(chatter, plug_in):
    rig = plug_in("ptu")
    rig.turn_by_hand(30, -12)
    rig.wire.noise += [chatter] * 30
    head = rig.opened()
    for _ in range(10):
        assert in_degrees(head.read()) == near(30, -12)


def test_speed_and_goals_stay_within_what_the_unit_allows(plug_in):
    rig = plug_in("ptu")
    rig.opened().move(9.0, -9.0)
    pan, tilt = rig.device.motors
    assert (pan.speed, tilt.speed) == (round(140 * 3600 / 185.1428), 2902)
    assert (pan.goal, tilt.goal) == (3090, -1800)


def test_a_refusal_is_passed_on(plug_in):
    rig = plug_in("ptu")
    head = rig.opened()
    rig.device.limits["P"] = (-10, 10)
    with pytest.raises(HeadError, match="refused PP1114: Maximum allowable value is 10"):
        head.move(1.0, 0.0)


def test_a_unit_that_has_not_homed_is_refused(plug_in):
    rig = plug_in("ptu")
    rig.device.limits["P"] = (0, 0)
    with pytest.raises(HeadError, match="has not found its limits"):
        rig.opened()


def test_a_lost_digit_at_the_start_does_not_move_the_unit(plug_in):
    rig = plug_in("ptu")
    rig.turn_by_hand(60, 0)
    receive, spoilt = rig.device.receive, []

    def lose_a_digit_once(data):
        replies = receive(data)
        if data == b"PP " and not spoilt:
            spoilt.append(replies := [replies[0].replace(b"1", b"", 1)])
        return replies

    rig.device.receive = lose_a_digit_once
    rig.opened()
    assert spoilt == [[b"* 167\r\n"]]
    assert rig.device.motors[0].goal == 1167
