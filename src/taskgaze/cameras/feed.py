"""A camera read by a thread of its own, so that a slow detector never works on an old frame."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from math import isclose
from threading import Condition, Event, Thread

import cv2
import numpy as np

from taskgaze.arrays import Image
from taskgaze.cameras.arrivals import Arrivals
from taskgaze.cameras.protocols import CameraError, CameraSource
from taskgaze.cameras.sources import make_source
from taskgaze.health import Health, Level
from taskgaze.redaction import redact
from taskgaze.robot import CameraSettings

RETRY_S = 0.5


@dataclass(frozen=True, slots=True)
class Capture:
    """An image of the file's size, and when it was captured: its arrival less `delay_s`."""

    rgb: Image
    stamp_s: float


def same_shape(size_px: tuple[int, int], other_px: tuple[int, int]) -> bool:
    """Return whether one width and height is the other, scaled."""
    return isclose(size_px[0] * other_px[1], size_px[1] * other_px[0], rel_tol=0.01)


def fit(rgb: Image, camera: CameraSettings) -> Image:
    """Scale an image to the file's size. Another shape would bend every angle, so is refused."""
    height_px, width_px = rgb.shape[:2]
    if (width_px, height_px) == (size_px := (camera.width_px, camera.height_px)):
        return rgb
    if not same_shape((width_px, height_px), size_px):
        raise CameraError(
            f"The camera's images are {width_px} × {height_px}, but the file says "
            f"{camera.width_px} × {camera.height_px}. Set camera.width_px and camera.height_px "
            "to that size, or to a smaller one of the same shape."
        )
    return np.asarray(cv2.resize(rgb, size_px, interpolation=cv2.INTER_AREA), np.uint8)


class CameraFeed:
    """Keeps the newest frame, and reconnects after a failure. Use it in a `with` block.

    Attributes:
        ended: A video file has played to its end.
        arrivals: When frames have come, by `clock`.
    """

    def __init__(
        self,
        camera: CameraSettings,
        source: CameraSource | None = None,
        clock: Callable[[], float] = time.monotonic,
        on_frame: Callable[[], object] = lambda: None,
    ) -> None:
        """`on_frame` is called by the feed's thread as each frame arrives, taken or not."""
        self.ended = False
        self.arrivals = Arrivals(camera.rate_hz, clock)
        self._camera, self._clock, self._on_frame = camera, clock, on_frame
        self._source = source or make_source(camera)
        self._newest: Capture | None = None
        self._failure: str | None = None
        self._changed, self._stopping = Condition(), Event()
        self._thread = Thread(target=self._run, name="camera", daemon=True)

    @property
    def health(self) -> Health:
        """Whether frames are arriving, or why not."""
        if self.ended:
            return Health(Level.WARN, "The video has ended.")
        if failure := self._failure:
            return Health(Level.ERROR, failure)
        if self.arrivals.arrived_s is None:
            return Health(Level.WARN, "Connecting to the camera.")
        return self.arrivals.health_given("The camera has stopped sending frames. Check its cable.")

    def take(self, timeout_s: float) -> Capture | None:
        """Return the newest frame that has not been taken, waiting at most so long for one."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self.ended, timeout_s)
            capture, self._newest = self._newest, None
        return capture

    def wait_until_working(self) -> None:
        """Wait for the first frame, raising `CameraError` at a failure instead of retrying."""
        while self.arrivals.arrived_s is None:
            if self._failure or self.ended:
                raise CameraError(self._failure or "The video holds no frames.")
            time.sleep(0.005)

    def __enter__(self) -> "CameraFeed":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(RETRY_S)  # a read from a dead camera can block for many seconds

    def _run(self) -> None:
        while not (self.ended or self._stopping.is_set()):
            try:
                self._source.open()
                self._drain()
            except Exception as error:  # noqa: BLE001 (if this thread died, nobody would be told)
                self._failure = redact(str(error) or type(error).__name__)
            finally:
                self._source.close()
            self._stopping.wait(RETRY_S)

    def _drain(self) -> None:
        while not self._stopping.is_set():
            rgb, arrived_s = self._source.read(), self._clock()
            if rgb is None:
                with self._changed:
                    self.ended = True
                    self._changed.notify_all()
                return
            capture = Capture(fit(rgb, self._camera), arrived_s - self._camera.delay_s)
            with self._changed:
                self.arrivals.note_arrival()
                self._newest, self._failure = capture, None
                self._changed.notify_all()
            self._on_frame()
