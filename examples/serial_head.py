"""A driver for a home-made head, whose board answers any line with its pan and tilt in degrees.

A line `PAN TILT` also moves it. In a robot file beside this one:

    driver: {type: "serial_head:SerialHead", port: /dev/ttyACM0}
"""

from math import degrees, radians

import serial

from taskgaze.heads import DriverSettings, HeadError
from taskgaze.robot import HeadSettings


class SerialHead:
    """Limits, ramps, signs and reconnection are done for it."""

    class Settings(DriverSettings):
        """The keys under `driver`."""

        port: str

    def __init__(self, settings: Settings, head: HeadSettings) -> None:
        self._port = serial.Serial(baudrate=115_200, timeout=1.0)
        self._port.port = settings.port

    def open(self) -> None:
        self._port.open()
        self.move(*self.read())  # replaces any goal that the board still has

    def read(self) -> tuple[float, float]:
        return self._exchange("")

    def move(self, pan_rad: float, tilt_rad: float) -> None:
        self._exchange(f"{degrees(pan_rad):.2f} {degrees(tilt_rad):.2f}")

    def close(self) -> None:
        self._port.close()

    def _exchange(self, line: str) -> tuple[float, float]:
        self._port.write(f"{line}\n".encode())
        if not (reply := self._port.readline()).endswith(b"\n"):
            raise HeadError(f"The board on {self._port.port} does not answer. Check its power.")
        pan_deg, tilt_deg = map(float, reply.split())
        return radians(pan_deg), radians(tilt_deg)
