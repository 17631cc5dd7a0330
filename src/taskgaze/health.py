"""How a camera or a head is doing, for a status line or a diagnostic."""

from dataclasses import dataclass
from enum import IntEnum


class Level(IntEnum):
    """The numbers are those of `diagnostic_msgs/DiagnosticStatus`."""

    OK = 0
    WARN = 1
    ERROR = 2


@dataclass(frozen=True, slots=True)
class Health:
    """A level, and a sentence that names the cause. It holds no password."""

    level: Level
    message: str
