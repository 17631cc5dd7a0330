"""What a head driver must do. Limits, ramps, signs and reconnection are done for it."""

from typing import Literal, Protocol

from pydantic import Field

from taskgaze.errors import TaskgazeError
from taskgaze.settings import Settings


class HeadError(TaskgazeError):
    """The head cannot be reached or refuses to move; the message names the cause and the fix."""


class DriverSettings(Settings):
    """What every driver takes. The servo loop applies these; the driver need not."""

    pan_sign: Literal[1, -1] = Field(1, description="-1 if the device's positive pan is right.")
    tilt_sign: Literal[1, -1] = Field(1, description="-1 if the device's positive tilt is down.")
    pan_zero_deg: float = Field(0.0, ge=-360, le=360, description="Its pan when looking ahead.")
    tilt_zero_deg: float = Field(0.0, ge=-360, le=360, description="Its tilt when looking level.")
    rate_hz: float = Field(50.0, ge=1, le=500, description="Commands and readings a second.")


class HeadDriver(Protocol):
    """One make of head. It is built as `Class(settings, head)`, which touches no device.

    Angles are the device's own, in radians from the middle of its travel. All calls come from one
    thread at a time, and none waits for a move to end. On any failure raise `HeadError` (or let an
    `OSError` through): `close` follows, and then `open` until the head is back.
    """

    def open(self) -> None:
        """Connect and hold the present pose. Nothing may move, whatever goal the device had."""

    def read(self) -> tuple[float, float]:
        """Return the measured pan and tilt."""

    def move(self, pan_rad: float, tilt_rad: float) -> None:
        """Go to a pose on the guard's ramp. While the ramp rests, nothing is sent."""

    def close(self) -> None:
        """Let go of the connection, leaving the head holding. Safe at any time, and twice."""
