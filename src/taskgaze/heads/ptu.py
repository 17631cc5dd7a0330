"""FLIR (Directed Perception) pan-tilt units, through their ASCII commands."""

import re
from math import radians
from statistics import median
from typing import NamedTuple

from pydantic import Field

from taskgaze.heads.linked import ATTEMPTS, LinkedHead, LinkSettings
from taskgaze.heads.protocols import HeadError
from taskgaze.robot import HeadSettings

_LIMIT_HIT = re.compile(r"![PT]")  # may be slipped in anywhere
_DONE = re.compile(r"\*\s*$")
_NUMBER = re.compile(r"\* *(-?\d{1,9}(?:\.\d+)?)\s*$")
_REFUSED = re.compile(r"! +([ -~]+)")


class PtuSettings(LinkSettings):
    """The `ptu` driver."""

    rate_hz: float = Field(20.0, ge=1, le=500, description="Commands and readings a second.")
    timeout_s: float = Field(0.3, gt=0, le=10, description="How long an answer may take.")


class _Axis(NamedTuple):
    letter: str
    rad_per_step: float
    lowest: int
    highest: int


class PtuHead(LinkedHead):
    """A D-series or E-series unit, on a serial port or TCP."""

    Settings = PtuSettings
    usual_bauds = (9600, 19_200, 38_400, 57_600, 115_200)

    def __init__(self, settings: PtuSettings, head: HeadSettings) -> None:
        super().__init__(settings)
        self._top_speed_rad_s = head.max_speed_rad_s
        self._axes: list[_Axis] = []

    def open(self) -> None:
        self._connect()
        for command in ("ED", "FT", "CI", "I"):  # no echo, terse, position control, act at once
            self._exchange(command, _DONE)
        self._axes = [self._prepare(letter) for letter in "PT"]

    def read(self) -> tuple[float, float]:
        pan_rad, tilt_rad = (self._ask(f"{a.letter}P") * a.rad_per_step for a in self._axes)
        return pan_rad, tilt_rad

    def move(self, pan_rad: float, tilt_rad: float) -> None:
        for axis, angle_rad in zip(self._axes, (pan_rad, tilt_rad), strict=True):
            steps = min(max(round(angle_rad / axis.rad_per_step), axis.lowest), axis.highest)
            self._exchange(f"{axis.letter}P{steps}", _DONE)

    def _prepare(self, letter: str) -> _Axis:
        arcsec, lowest, highest, slowest, fastest = (
            self._ask_thrice(letter + each) for each in "RNXLU"
        )
        if arcsec <= 0 or lowest >= highest:
            raise HeadError("The PTU has not found its limits. Send it R, which moves both axes.")
        axis = _Axis(letter, radians(arcsec / 3600), int(lowest), int(highest))
        steps_s = min(max(self._top_speed_rad_s / axis.rad_per_step, slowest), fastest)
        self._exchange(f"{letter}P{self._ask_thrice(f'{letter}P'):.0f}", _DONE)  # ends any move
        self._exchange(f"{letter}S{steps_s:.0f}", _DONE)
        return axis

    def _identify(self) -> str | None:
        self._exchange("FT", _DONE)
        return f"a PTU answers, at pan step {self._ask('PP'):.0f}"

    def _ask(self, command: str) -> float:
        return float(self._exchange(command, _NUMBER)[1])

    def _ask_thrice(self, command: str) -> float:
        """Replies have no checksum, so a digit can be lost unnoticed."""
        return median(self._ask(command) for _ in range(3))

    def _exchange(self, command: str, expected: re.Pattern[str]) -> re.Match[str]:
        """Send a command and return its answer, skipping banners, echoes and stale replies."""
        for attempt in range(ATTEMPTS):
            self.link.read(wait=False)
            self.link.write(f"{command} ".encode())
            unfinished = ""
            for data in self._arrivals():
                text = _LIMIT_HIT.sub("", unfinished + data.decode("latin-1"))
                *lines, unfinished = re.split("[\r\n]", text)
                for line in lines:
                    if answer := expected.search(line):
                        self._settle(attempt)
                        return answer
                    if refusal := _REFUSED.match(line.removeprefix(command).lstrip()):
                        raise HeadError(f"The PTU refused {command}: {refusal[1]}.")
        raise self._silence("The PTU")
