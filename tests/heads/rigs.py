"""Each driver, wired to an emulator of its device."""

import time
from dataclasses import dataclass
from math import degrees, radians

import pytest

from taskgaze.heads.mount import MountedHead
from taskgaze.robot import HeadSettings
from tests.heads.emulators import onvif
from tests.heads.emulators.board import Board
from tests.heads.emulators.dynamixel import DynamixelBus
from tests.heads.emulators.feetech import FeetechBus
from tests.heads.emulators.ptu import Ptu
from tests.heads.emulators.visca import SonyFrames, Visca
from tests.heads.emulators.wires import SerialWire, TcpWire, UdpWire

_IDS = {"pan_id": 1, "tilt_id": 2}
_PROTOCOL_1 = {"type": "dynamixel", "protocol": 1, **_IDS}
_ONVIF = {
    "type": "onvif",
    "host": "127.0.0.1",
    "username": "admin",
    "password": onvif.PASSWORD,
    "pan_range_deg": [-170, 170],
    "tilt_range_deg": [-30, 90],
}
MAKES = {  # the device, its wire or baud rate, and the driver's settings
    "xl430": (lambda: DynamixelBus(1060), 57_600, {"type": "dynamixel", **_IDS}),
    "ax12": (lambda: DynamixelBus(12), 1_000_000, {**_PROTOCOL_1, "baud": 1_000_000}),
    "mx28": (lambda: DynamixelBus(29), 57_600, _PROTOCOL_1),
    "sts3215": (FeetechBus, 1_000_000, {"type": "feetech", **_IDS}),
    "ptu": (Ptu, 9600, {"type": "ptu"}),
    "ptu-tcp": (Ptu, TcpWire, {"type": "ptu"}),
    "visca": (Visca, 9600, {"type": "visca"}),
    "visca-brc": (lambda: Visca(pan_nibbles=5), 9600, {"type": "visca"}),
    "visca-tcp": (Visca, TcpWire, {"type": "visca"}),
    "visca-udp": (Visca, UdpWire, {"type": "visca"}),
    "visca-sony": (lambda: SonyFrames(Visca()), UdpWire, {"type": "visca", "sony_header": True}),
    "example": (Board, 115_200, {"type": "examples.serial_head:SerialHead"}),
    "onvif": (onvif.OnvifCamera, lambda camera: camera, _ONVIF),
}


def wait_for(condition, meanwhile=lambda: None, timeout_s=60):
    deadline_s = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline_s, "the condition never held"
        meanwhile()
        time.sleep(0.005)
    return result


def near(*angles_deg):
    return pytest.approx(angles_deg, abs=0.3)


def in_degrees(pose_rad):
    return tuple(map(degrees, pose_rad))


@dataclass
class Rig:
    wire: object
    driver: dict

    @classmethod
    def plug_in(cls, make, folder):
        make_device, cable, driver = MAKES[make]
        device = make_device()
        wire = (
            SerialWire(device, folder / "tty", cable) if isinstance(cable, int) else cable(device)
        )
        wire.plug()
        port = wire.number if make == "onvif" else wire.port
        patience = {} if make == "example" else {"timeout_s": 5}
        return cls(wire, {**driver, **patience, "port": port, "pan_sign": 1})

    @property
    def device(self):
        return self.wire.device

    @property
    def pose_deg(self):
        return tuple(motor.deg for motor in self.device.motors)

    def turn_by_hand(self, *pose_deg):
        for motor, angle_deg in zip(self.device.motors, pose_deg, strict=True):
            motor.place(motor.centre + angle_deg * motor.counts_per_deg)

    def section(self, **driver):
        limits = {"pan_limits_deg": [-90, 90], "tilt_limits_deg": [-20, 25]}
        return {**limits, "max_speed_deg_s": 140, "driver": self.driver | driver}

    def head(self, **driver):
        return HeadSettings(**self.section(**driver))

    def opened(self, **driver):
        self.mounted = MountedHead(self.head(**driver))
        self.mounted.open()
        return self.mounted

    def go(self, *pose_deg):
        """Move the opened head, and wait until the emulator is there."""
        self.mounted.move(*map(radians, pose_deg))
        wait_for(lambda: self.pose_deg == near(*pose_deg), self.mounted.read)
