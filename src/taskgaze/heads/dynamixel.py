"""ROBOTIS Dynamixel servos, through the Dynamixel SDK: X and MX on protocol 2, AX and MX on 1."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import radians, tau
from typing import Any, Literal

from pydantic import Field

from taskgaze.errors import needs_extra
from taskgaze.heads.bus_servos import BusServoHead, BusSettings, ControlTable, Register, name_bits
from taskgaze.heads.sdk_port import SdkPort
from taskgaze.robot import HeadSettings

RPM = tau / 60

X_SERIES = ControlTable(
    torque=Register(64, 1),
    goal=Register(116, 4),
    position=Register(132, 4),
    lowest=Register(52, 4),
    highest=Register(48, 4),
    speed_cap=Register(112, 4),
    zeroed=[Register(108, 4), Register(98, 1)],  # acceleration; a tripped watchdog bars all goals
    counts=4096,
    rad_per_count=tau / 4096,
    rad_s_per_speed_unit=0.229 * RPM,
    max_speed_units=32_767,
    require=[
        (Register(11, 1), 0xFF, 3, "set its Operating Mode to 3 (position)"),
        (Register(10, 1), 0b100, 0, "set its Drive Mode to the velocity-based profile"),
    ],
)
AX_SERIES = ControlTable(
    torque=Register(24, 1),
    goal=Register(30, 2),
    position=Register(36, 2),
    lowest=Register(6, 2),
    highest=Register(8, 2),
    speed_cap=Register(32, 2),
    counts=1024,
    rad_per_count=radians(300) / 1023,
    rad_s_per_speed_unit=0.111 * RPM,
    max_speed_units=1023,
)
MX_SERIES = replace(
    AX_SERIES,
    counts=4096,
    rad_per_count=tau / 4096,
    rad_s_per_speed_unit=0.114 * RPM,
    zeroed=[Register(73, 1)],  # acceleration
)
_PROTOCOL_1_MODELS = {12: AX_SERIES, 18: AX_SERIES, 29: MX_SERIES, 310: MX_SERIES, 320: MX_SERIES}
_PROTOCOL_2_MODELS = {30, 311, 321, *range(1000, 2000)}  # MX with that firmware, then X

_HOMING_OFFSET = Register(20, 4)
_LARGEST_OFFSET = 1024  # position mode ignores a larger one
_HARDWARE_ERROR = Register(70, 1)
_ALERT = 0x80
_ALERTS = ("voltage", "", "overheating", "encoder", "electrical fault", "overload")
_REFUSALS = ("", "failure", "instruction", "CRC", "range", "length", "limit", "access")
_FAULTS_1 = ("voltage", "angle limit", "overheating", "range", "checksum", "overload", "command")


class DynamixelSettings(BusSettings):
    """The `dynamixel` driver."""

    protocol: Literal[1, 2] = Field(2, description="2 for the X series; 1 for AX, and MX as sold.")
    baud: int = Field(57_600, gt=0, le=12_000_000, description="AX servos are sold at 1000000.")


class DynamixelHead(BusServoHead):
    """Two Dynamixels in position mode."""

    Settings = DynamixelSettings
    model_number = Register(0, 2)
    usual_bauds = (57_600, 1_000_000, 115_200, 2_000_000, 3_000_000, 4_000_000, 9600)

    def __init__(self, settings: DynamixelSettings, head: HeadSettings) -> None:
        super().__init__(settings, head)
        with needs_extra("dynamixel", "The dynamixel driver"):
            from dynamixel_sdk import PacketHandler

        self._handlers = {version: PacketHandler(float(version)) for version in (1, 2)}
        self._protocol: int = settings.protocol

    def _sdk_call(self, name: str, port: SdkPort) -> Callable[..., tuple[Any, ...]]:
        return partial(getattr(self._handlers[self._protocol], name), port)

    def _table(self, model: int) -> ControlTable | None:
        if self._protocol == 1:
            return _PROTOCOL_1_MODELS.get(model)
        return X_SERIES if model in _PROTOCOL_2_MODELS else None

    def _decode_position(self, raw: int) -> int:
        return raw - 2**32 if raw >= 2**31 else raw

    def _counts_with_torque(self, servo_id: int, limp_counts: int) -> int:
        """A limp X servo counts on past a turn. Torque folds that back, then adds the offset."""
        if self._protocol == 1:
            return limp_counts
        offset = self._decode_position(self._get(servo_id, _HOMING_OFFSET))
        offset *= abs(offset) <= _LARGEST_OFFSET
        return (limp_counts - offset) % X_SERIES.counts + offset

    def _name_faults(self, servo_id: int, status: int) -> str:
        if self._protocol == 1:
            return name_bits(status, _FAULTS_1)
        if not status & _ALERT:
            return f"a refused command ({dict(enumerate(_REFUSALS)).get(status, status)})"
        read = self._sdk_call("readTxRx", SdkPort(self.link, self._link_settings.timeout_s))
        alerts = sum(read(servo_id, *_HARDWARE_ERROR)[0])
        return f"{name_bits(alerts, _ALERTS)}. Remove the cause, then switch it off and on"

    def _identify(self) -> str | None:
        configured = self._protocol
        try:
            for self._protocol in (configured, 3 - configured):
                if found := super()._identify():
                    return f"{found} (on `protocol: {self._protocol}`)"
        finally:
            self._protocol = configured
        return None
