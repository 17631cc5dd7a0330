"""A driver as it is mounted: its signs and zeros applied, and its failures in one form."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import isfinite

from taskgaze.errors import TaskgazeError
from taskgaze.heads import DRIVERS, DriverSettings, HeadDriver, HeadError
from taskgaze.redaction import redact
from taskgaze.robot import HeadSettings


class MountedHead:
    """A `HeadDriver` in the robot's angles, which fails only with a `HeadError` fit to show."""

    def __init__(
        self,
        head: HeadSettings,
        driver: HeadDriver | None = None,
        settings: DriverSettings | None = None,
    ) -> None:
        """Build the file's driver, unless one is given ready-made, with its settings."""
        if driver is None:
            recipe = DRIVERS.configure(head.driver, "head.driver")
            driver, settings = recipe.build(head), recipe.settings
        self.driver = driver
        self.settings = settings or DriverSettings()

    def open(self) -> None:
        with _as_head_error():
            self.driver.open()

    def read(self) -> tuple[float, float]:
        with _as_head_error():
            pan_rad, tilt_rad = self.driver.read()
        if not (isfinite(pan_rad) and isfinite(tilt_rad)):
            raise HeadError(f"The head reports the pose ({pan_rad}, {tilt_rad}).")
        return self.settings.to_robot(pan_rad, tilt_rad)

    def move(self, pan_rad: float, tilt_rad: float) -> None:
        with _as_head_error():
            self.driver.move(*self.settings.to_device(pan_rad, tilt_rad))

    def close(self) -> None:
        with _as_head_error():
            self.driver.close()


@contextmanager
def _as_head_error() -> Iterator[None]:
    try:
        yield
    except TaskgazeError as error:
        raise HeadError(redact(str(error))) from None
    except Exception as error:  # noqa: BLE001 (SDKs raise all sorts when a cable is pulled)
        cause = redact(f"{type(error).__name__}: {error}").rstrip(".")
        raise HeadError(f"The link to the head failed ({cause}). Check its cable.") from None
