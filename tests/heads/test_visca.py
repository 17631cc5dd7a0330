import socket
from contextlib import ExitStack, closing
from math import radians

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskgaze.heads import HeadError
from taskgaze.heads import visca_packets as packets
from taskgaze.heads.links import open_link
from tests.heads.rigs import in_degrees, near, wait_for


@pytest.mark.parametrize(
    ("position", "nibbles"),
    [
        (packets.Position(-1440, 360), "0F 0A 06 00 00 01 06 08"),
        (packets.Position(-0x08A58, -0x186A, 5), "0F 07 05 0A 08 0E 07 09 06"),
    ],
)
def test_negative_goals_are_the_manuals_nibbles(position, nibbles):
    assert packets.absolute_move(position, 1, 1)[6:-1] == bytes.fromhex(nibbles)
    assert packets.position_in(bytes.fromhex(f"50 {nibbles}")) == position


def test_a_goal_beyond_the_nibbles_does_not_wrap_round():
    sent = packets.absolute_move(packets.Position(40_000, -40_000), 1, 1)
    assert packets.position_in(b"\x50" + sent[6:-1]) == (32_767, -32_768, 4)


@given(st.binary(max_size=200), st.integers(0, 11))
def test_a_reply_is_found_after_any_noise_however_it_is_split(noise, cut):
    reply = bytes.fromhex("90 50 0F 0A 06 00 00 01 06 08 FF")
    first, unfinished = packets.replies(noise + reply[:cut])
    second, _ = packets.replies(unfinished + reply[cut:])
    assert [packets.position_in(body) for body in (*first, *second)][-1] == (-1440, 360, 4)


def test_only_the_newest_goal_waits_for_a_running_move(plug_in):
    rig = plug_in("visca")
    head = rig.opened()
    rig.go(1, 0)
    rig.wire.heard = b""
    for pan_deg in range(40, 10, -1):
        head.move(radians(pan_deg), 0)
    rig.go(-3, 0)
    assert rig.wire.heard.count(bytes.fromhex("81010602")) < 10
    assert rig.device.refusals == 0


def test_moves_go_on_when_completions_are_lost(plug_in):
    rig = plug_in("visca-udp")
    rig.opened()
    rig.device.completes = False
    rig.go(3, 1)
    rig.go(-3, -1)


def test_a_sequence_error_resets_the_numbering(plug_in):
    rig = plug_in("visca-sony")
    head = rig.opened(timeout_s=0.5)
    rig.device.last = 5000
    assert in_degrees(head.read()) == near(0, 0)


def test_a_speed_that_the_camera_lacks_is_named(plug_in):
    head = plug_in("visca").opened(pan_speed=0x30)
    with pytest.raises(HeadError, match="speeds"):
        wait_for(lambda: head.move(0.1, 0), head.read)


def test_by_default_a_look_to_the_left_is_a_negative_count(plug_in):
    rig = plug_in("visca")
    del rig.driver["pan_sign"]
    head = rig.opened()
    head.move(radians(10), 0)
    wait_for(lambda: rig.device.motors[0].position == -144, head.read)


def test_two_sony_cameras_share_the_port_that_they_answer_to(plug_in):
    rigs = [plug_in("visca-udp") for _ in range(2)]
    rigs[1].turn_by_hand(10, 0)
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        reply_port = probe.getsockname()[1]
    with ExitStack() as stack:
        links = [stack.enter_context(closing(open_link(r.wire.port, 0, reply_port))) for r in rigs]
        for link, pan in zip(links, (0, 144), strict=True):
            link.write(packets.POSITION_INQUIRY)
            assert packets.position_in(wait_for(link.read)[1:-1]).pan == pan
