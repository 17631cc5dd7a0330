"""Whatever a device sends back, a driver gives a pose or a `HeadError`, and never hangs."""

from contextlib import suppress
from math import isfinite, radians
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskgaze.heads import DRIVERS, HeadError, linked
from tests.heads.rigs import MAKES, Rig, in_degrees, near

POSE_DEG = (12, 7)
CHECKSUMMED = ["xl430", "ax12", "sts3215"]
# Noise is likeliest to fool a parser if it looks like the start of a reply.
PIECES = [
    b"\xff\xff",
    b"\xff\xff\xfd\x00\x01",
    b"\x90\x50",
    b"\x90\x60",
    b"\xff",
    b"* ",
    b"! ",
    b"\r",
]
noises = st.lists(st.binary(max_size=6) | st.sampled_from(PIECES), max_size=6).map(b"".join)


def inserting(at, noise):
    return lambda reply: reply[: at % len(reply)] + noise + reply[at % len(reply) :]


def flipping(at, bits):
    return lambda reply: bytes(x ^ bits * (n == at % len(reply)) for n, x in enumerate(reply))


places = st.integers(0, 30)
flips = st.builds(flipping, places, st.integers(1, 255))
cuts = places.map(lambda at: lambda reply: reply[:at])
spoilers = flips | cuts | st.builds(inserting, places, noises)


class Spoilt:
    """A link straight to an emulator. Each of `spoilers` changes one reply, in turn."""

    def __init__(self, device):
        self.device, self.spoilers, self._waiting = device, [], []

    def write(self, data):
        for reply in self.device.receive(data):
            self._waiting.append(self.spoilers.pop(0)(reply) if self.spoilers else reply)

    def read(self, wait=True):
        return self._waiting.pop(0) if self._waiting else b""

    def close(self):
        self._waiting.clear()


def wired(make):
    """Return the bare driver, so that no other kind of exception is turned into a `HeadError`."""
    make_device, _, settings = MAKES[make]
    rig = Rig(Spoilt(make_device()), {**settings, "port": "tty", "timeout_s": 1e-4})
    rig.turn_by_hand(*POSE_DEG)
    return rig, DRIVERS.configure(rig.head().driver, "head.driver").build(rig.head())


@pytest.mark.parametrize("make", [*CHECKSUMMED, "ptu", "visca", "visca-brc", "visca-sony"])
@given(st.integers(0, 40), st.lists(spoilers, min_size=1, max_size=6))
def test_spoilt_replies_give_a_pose_or_an_error_and_the_head_reopens(make, clean, spoilers):
    rig, driver = wired(make)
    rig.wire.spoilers = [bytes] * clean + spoilers
    with patch.object(linked, "open_link", lambda *_: rig.wire):
        with suppress(HeadError):
            driver.open()
            while rig.wire.spoilers:
                assert all(map(isfinite, driver.read()))
        rig.wire.spoilers.clear()
        driver.open()
        assert in_degrees(driver.read()) == near(*POSE_DEG)


@pytest.mark.parametrize("make", CHECKSUMMED)
@given(st.lists(flips | cuts | st.just(bytes), min_size=1, max_size=8))
def test_a_servos_damaged_reply_is_never_a_wrong_pose(make, spoilers):
    rig, driver = wired(make)
    with patch.object(linked, "open_link", lambda *_: rig.wire), suppress(HeadError):
        driver.open()
        rig.wire.spoilers = spoilers[:]
        while rig.wire.spoilers:
            assert in_degrees(driver.read()) == near(*POSE_DEG)


def test_any_text_from_an_onvif_camera_is_a_pose_within_its_travel_or_an_error(plug_in):
    rig = plug_in("onvif")
    head, status = rig.opened(), rig.device.on_getstatus(None)

    @given(st.floats().map(str) | st.floats(-1, 1).map(str) | st.text("-+.eE019 <&", max_size=5))
    def check(x):
        rig.device.on_getstatus = lambda _: status.replace('x="0"', f'x="{x}"')
        with suppress(HeadError):
            assert abs(head.read()[0]) < radians(180)

    assert 'x="0"' in status
    check()
