"""A driver as it is mounted: its signs and zeros applied, and its failures in one form."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import isfinite, radians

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
        self._pan_zero_rad = radians(self.settings.pan_zero_deg)
        self._tilt_zero_rad = radians(self.settings.tilt_zero_deg)

    def open(self) -> None:
        with _as_head_error():
            self.driver.open()

    def read(self) -> tuple[float, float]:
        with _as_head_error():
            pan_rad, tilt_rad = self.driver.read()
        if not (isfinite(pan_rad) and isfinite(tilt_rad)):
            raise HeadError(f"The head reports the pose ({pan_rad}, {tilt_rad}).")
        return (
            (pan_rad - self._pan_zero_rad) * self.settings.pan_sign,
            (tilt_rad - self._tilt_zero_rad) * self.settings.tilt_sign,
        )

    def move(self, pan_rad: float, tilt_rad: float) -> None:
        with _as_head_error():
            self.driver.move(
                pan_rad * self.settings.pan_sign + self._pan_zero_rad,
                tilt_rad * self.settings.tilt_sign + self._tilt_zero_rad,
            )

    def close(self) -> None:
        with _as_head_error():
            self.driver.close()


@contextmanager
def _as_head_error() -> Iterator[None]:
    try:
        yield
    except HeadError as error:
        raise HeadError(redact(str(error))) from None
    except Exception as error:  # noqa: BLE001 (SDKs raise all sorts when a cable is pulled)
        cause = redact(f"{type(error).__name__}: {error}").rstrip(".")
        raise HeadError(f"The link to the head failed ({cause}). Check its cable.") from None
