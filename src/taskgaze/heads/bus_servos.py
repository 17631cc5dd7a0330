"""A head made of one or two servos on a serial bus, whatever their make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import radians
from typing import Any, NamedTuple

from pydantic import Field, model_validator

from taskgaze.errors import InputError
from taskgaze.heads.linked import ATTEMPTS, LinkedHead, LinkSettings
from taskgaze.heads.protocols import HeadError
from taskgaze.heads.sdk_port import SdkPort
from taskgaze.robot import HeadSettings
from taskgaze.settings import locate

SUCCESS = 0  # COMM_SUCCESS in both SDKs
SEARCHED_IDS = range(21)
SEARCH_TIMEOUT_S = 0.025
_OVERSHOOT_RAD = radians(1)  # a servo that was driven to its limit may rest just past it


class BusSettings(LinkSettings):
    """Which servo turns which axis."""

    pan_id: int | None = Field(None, ge=0, le=252, description="Leave it out if pan is fixed.")
    tilt_id: int | None = Field(None, ge=0, le=252, description="Leave it out if tilt is fixed.")

    @model_validator(mode="after")
    def _require_different_ids(self) -> "BusSettings":
        if self.pan_id == self.tilt_id:
            raise ValueError("give pan_id and tilt_id the ids of two different servos")
        return self


class Register(NamedTuple):
    """A little-endian number in a servo's memory."""

    address: int
    size: int


@dataclass(frozen=True)
class ControlTable:
    """One family's registers and units.

    Attributes:
        zeroed: What another program may have set, such as a ramp that would lag behind the guard's.
        require: Each is a register, a mask, the value that it must have, and the fix.
    """

    torque: Register
    goal: Register
    position: Register
    lowest: Register
    highest: Register
    speed_cap: Register
    counts: int
    rad_per_count: float
    rad_s_per_speed_unit: float
    max_speed_units: int
    zeroed: Sequence[Register] = ()
    require: Sequence[tuple[Register, int, int, str]] = ()


class _Servo(NamedTuple):
    id: int
    table: ControlTable
    lowest: int
    highest: int

    def nearest(self, counts: int) -> int:
        return min(max(counts, self.lowest), self.highest)


class BusServoHead(LinkedHead):
    """The logic of a bus head. A subclass supplies its maker's SDK and tables."""

    model_number: Register

    def __init__(self, settings: BusSettings, head: HeadSettings) -> None:
        super().__init__(settings)
        self._ids = settings.pan_id, settings.tilt_id
        self._top_speed_rad_s = head.max_speed_rad_s
        self._servos: list[_Servo | None] = []
        for axis, servo_id, limits in zip(("pan", "tilt"), self._ids, head.limits_rad, strict=True):
            if servo_id is None and any(limits):
                raise InputError(
                    locate(head.driver.file, "head.driver", f"{axis}_id")
                    + f"is required, unless {axis}_limits_deg is [0, 0]."
                )

    def open(self) -> None:
        self._connect()
        self._servos = [None if each is None else self._inspect(each) for each in self._ids]
        for servo in filter(None, self._servos):
            self._hold(servo)

    def read(self) -> tuple[float, float]:
        pan_rad, tilt_rad = (self._angle_rad(servo) if servo else 0.0 for servo in self._servos)
        return pan_rad, tilt_rad

    def move(self, pan_rad: float, tilt_rad: float) -> None:
        for servo, angle_rad in zip(self._servos, (pan_rad, tilt_rad), strict=True):
            if servo:
                counts = round(angle_rad / servo.table.rad_per_count) + servo.table.counts // 2
                self._set(servo.id, servo.table.goal, servo.nearest(counts))

    def _sdk_call(self, name: str, port: SdkPort) -> Callable[..., tuple[Any, ...]]:
        """Return the SDK's `readTxRx` or `writeTxRx`, bound to the port."""
        raise NotImplementedError

    def _table(self, model: int) -> ControlTable | None:
        raise NotImplementedError

    def _name_faults(self, servo_id: int, status: int) -> str:
        raise NotImplementedError

    def _decode_position(self, raw: int) -> int:
        raise NotImplementedError

    def _counts_with_torque(self, servo_id: int, limp_counts: int) -> int:
        """Return what a limp servo's position will read once its torque is on."""
        return limp_counts

    def _inspect(self, servo_id: int) -> _Servo:
        if (table := self._table(model := self._get(servo_id, self.model_number))) is None:
            raise HeadError(f"Servo {servo_id} is model {model}, which this driver does not know.")
        for register, mask, value, fix in table.require:
            if self._get(servo_id, register) & mask != value:
                raise HeadError(f"Servo {servo_id}: {fix}, with its maker's tool.")
        lowest, highest = self._get(servo_id, table.lowest), self._get(servo_id, table.highest)
        if lowest >= highest:
            raise HeadError(f"Servo {servo_id} is set to turn endlessly; give it angle limits.")
        return _Servo(servo_id, table, lowest, highest)

    def _hold(self, servo: _Servo) -> None:
        """Replace the old goal before torque comes on, or the servo would rush back to it."""
        table = servo.table
        units = round(self._top_speed_rad_s / table.rad_s_per_speed_unit)
        self._set(servo.id, table.speed_cap, min(max(units, 1), table.max_speed_units))  # 0: no cap
        for register in table.zeroed:
            self._set(servo.id, register, 0)
        counts = self._counts(servo)
        if not self._get(servo.id, table.torque):
            counts = self._counts_with_torque(servo.id, counts)
        if abs(counts - servo.nearest(counts)) * table.rad_per_count > _OVERSHOOT_RAD:
            raise HeadError(
                f"Servo {servo.id} rests at {counts}, outside its own limits of {servo.lowest} to "
                f"{servo.highest}. Turn it back by hand."
            )
        self._set(servo.id, table.goal, servo.nearest(counts))
        self._set(servo.id, table.torque, 1)

    def _angle_rad(self, servo: _Servo) -> float:
        # Many servos take a goal as leave to switch on, so a limp one must be sent none.
        if not self._get(servo.id, servo.table.torque):
            raise HeadError(f"Servo {servo.id} has lost its torque: its power dipped, or it reset.")
        return (self._counts(servo) - servo.table.counts // 2) * servo.table.rad_per_count

    def _counts(self, servo: _Servo) -> int:
        return self._decode_position(self._get(servo.id, servo.table.position))

    def _get(self, servo_id: int, register: Register) -> int:
        return int.from_bytes(bytes(self._exchange("readTxRx", servo_id, *register)), "little")

    def _set(self, servo_id: int, register: Register, value: int) -> None:
        data = list(value.to_bytes(register.size, "little"))
        self._exchange("writeTxRx", servo_id, *register, data)

    def _exchange(self, name: str, servo_id: int, address: int, size: int, *data: object) -> Any:
        call = self._sdk_call(name, SdkPort(self.link, self._link_settings.timeout_s))
        for attempt in range(ATTEMPTS):
            *answer, result, status = call(servo_id, address, size, *data)
            if result == SUCCESS and status:
                raise HeadError(f"Servo {servo_id} reports: {self._name_faults(servo_id, status)}.")
            if result == SUCCESS and all(len(each) == size for each in answer):
                self._settle(attempt)
                return answer[0] if answer else None
        raise self._silence(f"Servo {servo_id}", ", the id")

    def _identify(self) -> str | None:
        read = self._sdk_call("readTxRx", SdkPort(self.link, SEARCH_TIMEOUT_S))
        ids = sorted({*SEARCHED_IDS, *(each for each in self._ids if each is not None)})
        found = [str(each) for each in ids if read(each, *self.model_number)[1] == SUCCESS]
        return f"these servo ids answer: {', '.join(found)}" if found else None


def name_bits(status: int, names: Sequence[str]) -> str:
    """List every fault in a byte whose bits have these names; the SDKs name only one."""
    named = [name for bit, name in enumerate(names) if name and status >> bit & 1]
    return ", ".join(named) or f"error {status:#04x}"
