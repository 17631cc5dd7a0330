"""The bytes of VISCA's pan-tilt commands, for camera 1."""

import re
from collections.abc import Iterator
from typing import NamedTuple

POSITION_INQUIRY = bytes.fromhex("81 09 06 12 FF")
STOP = bytes.fromhex("81 01 06 01 01 01 03 03 FF")

# Only a packet's first and last bytes have the top bit set, so noise cannot hide a packet.
_REPLY = re.compile(rb"\x90([\x00-\x7f]{1,14})\xff")
_POSITION = re.compile(rb"\x50([\x00-\x0f]{4,5})([\x00-\x0f]{4})")


class Position(NamedTuple):
    """A pose in the camera's counts. BRC cameras give pan five nibbles, and the rest four."""

    pan: int
    tilt: int
    pan_nibbles: int = 4


def absolute_move(goal: Position, pan_speed: int, tilt_speed: int) -> bytes:
    """Return the command to go to `goal`. Five-nibble cameras take one speed for both axes."""
    speeds = bytes([pan_speed, tilt_speed if goal.pan_nibbles == 4 else 0])
    angles = _nibbles(goal.pan, goal.pan_nibbles) + _nibbles(goal.tilt, 4)
    return bytes.fromhex("81 01 06 02") + speeds + angles + b"\xff"


def replies(received: bytes) -> tuple[Iterator[bytes], bytes]:
    """Return the bodies of the whole replies, and the start of the one still arriving."""
    unfinished = received.rpartition(b"\xff")[2][-16:]
    return (found[1] for found in _REPLY.finditer(received)), unfinished


def position_in(body: bytes) -> Position | None:
    """Decode the answer to `POSITION_INQUIRY`, if that is what `body` is."""
    found = _POSITION.fullmatch(body)
    return Position(_number(found[1]), _number(found[2]), len(found[1])) if found else None


def _nibbles(value: int, count: int) -> bytes:
    half = 16**count // 2
    value = min(max(value, -half), half - 1)  # wrapping round would send the head the other way
    return bytes(value >> 4 * place & 0xF for place in reversed(range(count)))


def _number(nibbles: bytes) -> int:
    value = int(nibbles.hex()[1::2], 16)
    return value - (1 << 4 * len(nibbles)) if nibbles[0] & 8 else value
