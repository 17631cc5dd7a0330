"""Feetech STS servos, through the maker's SDK."""

from collections.abc import Callable
from math import tau
from typing import Any

from pydantic import Field

from taskgaze.errors import needs_extra
from taskgaze.heads.bus_servos import BusServoHead, BusSettings, ControlTable, Register, name_bits
from taskgaze.heads.sdk_port import SdkPort
from taskgaze.robot import HeadSettings

_MODELS = (777, 2825)  # STS3215 and STS3250. The SCS series has another byte order and scale.
_SIGN = 0x8000
_FAULTS = ("voltage", "angle sensor", "overheating", "overcurrent", "", "overload")


class FeetechSettings(BusSettings):
    """The `feetech` driver."""

    baud: int = Field(1_000_000, gt=0, le=12_000_000, description="The serial port's speed.")
    speed_unit_counts_s: float = Field(
        1.0, gt=0, description="One unit of the speed cap. Some of the maker's examples imply 50."
    )


class FeetechHead(BusServoHead):
    """Two STS servos in position mode."""

    Settings = FeetechSettings
    model_number = Register(3, 2)
    usual_bauds = (1_000_000, 500_000, 250_000, 115_200, 57_600, 38_400)

    def __init__(self, settings: FeetechSettings, head: HeadSettings) -> None:
        super().__init__(settings, head)
        with needs_extra("feetech", "The feetech driver"):
            from scservo_sdk import sms_sts

        self._handler_on = sms_sts
        self._sts = ControlTable(
            torque=Register(40, 1),
            goal=Register(42, 2),
            position=Register(56, 2),
            lowest=Register(9, 2),
            highest=Register(11, 2),
            speed_cap=Register(46, 2),
            zeroed=[Register(41, 1)],  # acceleration
            counts=4096,
            rad_per_count=tau / 4096,
            rad_s_per_speed_unit=settings.speed_unit_counts_s * tau / 4096,
            max_speed_units=_SIGN - 1,
            require=[(Register(33, 1), 0xFF, 0, "set its mode to 0 (position)")],
        )

    def _sdk_call(self, name: str, port: SdkPort) -> Callable[..., tuple[Any, ...]]:
        call: Callable[..., tuple[Any, ...]] = getattr(self._handler_on(port), name)
        return call

    def _table(self, model: int) -> ControlTable | None:
        return self._sts if model in _MODELS else None

    def _decode_position(self, raw: int) -> int:
        return _SIGN - raw if raw & _SIGN else raw  # sign and magnitude

    def _name_faults(self, servo_id: int, status: int) -> str:
        return name_bits(status, _FAULTS)
