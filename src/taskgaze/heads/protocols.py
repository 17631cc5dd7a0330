"""What a head driver must do. Limits, ramps, signs and reconnection are done for it."""

from math import radians
from typing import Literal, Protocol, runtime_checkable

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

    def to_robot(self, pan_rad: float, tilt_rad: float) -> tuple[float, float]:
        """Turn the device's angles into the robot's."""
        return (
            (pan_rad - radians(self.pan_zero_deg)) * self.pan_sign,
            (tilt_rad - radians(self.tilt_zero_deg)) * self.tilt_sign,
        )

    def to_device(self, pan_rad: float, tilt_rad: float) -> tuple[float, float]:
        """Turn the robot's angles into the device's."""
        return (
            pan_rad * self.pan_sign + radians(self.pan_zero_deg),
            tilt_rad * self.tilt_sign + radians(self.tilt_zero_deg),
        )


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


@runtime_checkable
class Searches(Protocol):
    """A driver that can help `taskgaze head check` when its head does not answer."""

    def search(self) -> str | None:
        """Try other settings, moving nothing, and say in a sentence which ones get an answer."""
