"""PTZ cameras that speak VISCA: on a serial port, as bare packets over IP, or in Sony's frames."""

import struct
import time
from math import degrees, radians
from typing import Literal

from pydantic import Field

from taskgaze.heads import visca_packets as packets
from taskgaze.heads.linked import ATTEMPTS, LinkedHead, LinkSettings
from taskgaze.heads.protocols import HeadError
from taskgaze.robot import HeadSettings

SONY_PORT = 52_381
COMPLETION_TIMEOUT_S = 1.0  # UDP may lose the message that a move has ended

_SONY_HEADER = struct.Struct(">HHI")  # type, length, sequence number
_COMMAND, _INQUIRY, _CONTROL = 0x0100, 0x0110, 0x0200
_SEQUENCE_ERROR = b"\x0f\x01"
_COMPLETION, _ERROR = 0x5, 0x6
_SYNTAX_ERROR = b"\x02"


class ViscaSettings(LinkSettings):
    """The `visca` driver."""

    pan_sign: Literal[1, -1] = Field(-1, description="Most VISCA cameras count pan to the right.")
    rate_hz: float = Field(20.0, ge=1, le=500, description="Commands and readings a second.")
    timeout_s: float = Field(0.3, gt=0, le=10, description="How long an answer may take.")
    pan_counts_per_deg: float = Field(14.4, gt=0, description="From the camera's manual.")
    tilt_counts_per_deg: float = Field(14.4, gt=0, description="From the camera's manual.")
    pan_speed: int = Field(0x18, ge=1, le=0x7F, description="Speed index of each short hop.")
    tilt_speed: int = Field(0x14, ge=1, le=0x7F, description="Speed index of each short hop.")
    sony_header: bool | None = Field(None, description="By default, on UDP port 52381 only.")


class ViscaHead(LinkedHead):
    """A VISCA camera.

    Sends one move at a time, the newest, since cameras differ on what a second one does.
    """

    Settings = ViscaSettings
    usual_bauds = (9600, 38_400, 19_200, 115_200, 4800, 2400)

    def __init__(self, settings: ViscaSettings, head: HeadSettings) -> None:
        super().__init__(settings)
        self._settings = settings
        self._on_sony_port = settings.port.endswith(f":{SONY_PORT}")
        self._framed = self._on_sony_port if settings.sony_header is None else settings.sony_header
        self._sequence, self._pan_nibbles, self._unfinished = 0, 4, b""
        self._unsent: bytes | None = None
        self._running: bytes | None = None
        self._give_up_s = 0.0

    def open(self) -> None:
        # Sony's cameras answer to that port, whichever one asked.
        self._connect(udp_reply_port=SONY_PORT if self._on_sony_port else 0)
        self._unsent, self._running, self._unfinished = packets.STOP, None, b""
        if self._framed:
            self._restart_sequence()
        self.read()

    def read(self) -> tuple[float, float]:
        position = self._inquire()
        self._send_if_idle()
        return (
            radians(position.pan / self._settings.pan_counts_per_deg),
            radians(position.tilt / self._settings.tilt_counts_per_deg),
        )

    def move(self, pan_rad: float, tilt_rad: float) -> None:
        settings = self._settings
        goal = packets.Position(
            round(degrees(pan_rad) * settings.pan_counts_per_deg),
            round(degrees(tilt_rad) * settings.tilt_counts_per_deg),
            self._pan_nibbles,
        )
        self._unsent = packets.absolute_move(goal, settings.pan_speed, settings.tilt_speed)
        self._send_if_idle()

    def _identify(self) -> str | None:
        return f"a VISCA camera answers, at pan count {self._inquire().pan}"

    def _inquire(self) -> packets.Position:
        for _ in range(ATTEMPTS):
            self._catch_up()
            self._send(_INQUIRY, packets.POSITION_INQUIRY)
            for data in self._arrivals():
                if position := self._take_in(data):
                    self._pan_nibbles = position.pan_nibbles
                    return position
        raise self._silence("The VISCA camera")

    def _send_if_idle(self) -> None:
        self._catch_up()
        if self._running and time.monotonic() > self._give_up_s:
            self._try_again()
        if self._unsent and not self._running:
            self._running, self._unsent = self._unsent, None
            self._give_up_s = time.monotonic() + COMPLETION_TIMEOUT_S
            self._send(_COMMAND, self._running)

    def _try_again(self) -> None:
        self._unsent, self._running = self._unsent or self._running, None

    def _catch_up(self) -> None:
        for _ in range(16):  # bounded, in case noise never stops
            if not (data := self.link.read(wait=False)):
                return
            self._take_in(data)

    def _take_in(self, data: bytes) -> packets.Position | None:
        """Note completions and errors, and return the newest position among the replies."""
        if self._framed and (data := data[_SONY_HEADER.size :]) == _SEQUENCE_ERROR:
            self._restart_sequence()
        bodies, self._unfinished = packets.replies(self._unfinished + data)
        position = None
        for body in bodies:
            position = packets.position_in(body) or position
            if body[0] >> 4 == _COMPLETION and len(body) == 1:
                self._running = None
            elif body[0] >> 4 == _ERROR:
                if body[1:] == _SYNTAX_ERROR:
                    raise HeadError(
                        "The VISCA camera refuses the command. Check head.driver's speeds and "
                        "counts per degree, and that the head's limits are within its reach."
                    )
                self._try_again()  # it was busy
        return position

    def _restart_sequence(self) -> None:
        self._sequence = 0
        self._send(_CONTROL, b"\x01")

    def _send(self, kind: int, payload: bytes) -> None:
        header = _SONY_HEADER.pack(kind, len(payload), self._sequence) if self._framed else b""
        self._sequence = (self._sequence + 1) % 2**32
        self.link.write(header + payload)
