"""A head that moves nothing and reports whatever it was told."""

from taskgaze.heads.protocols import DriverSettings
from taskgaze.robot import HeadSettings


class VirtualHead:
    """The default driver: always connected, and exactly where the guard says."""

    def __init__(self, settings: DriverSettings, head: HeadSettings) -> None:
        self._pose_rad = head.clamp(0.0, 0.0)

    def open(self) -> None:
        pass

    def read(self) -> tuple[float, float]:
        return self._pose_rad

    def move(self, pan_rad: float, tilt_rad: float) -> None:
        self._pose_rad = pan_rad, tilt_rad

    def close(self) -> None:
        pass
