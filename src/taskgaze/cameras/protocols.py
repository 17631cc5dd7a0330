"""What a source of images must do. Stamps, dropping old frames and reconnection are done for it."""

from typing import Protocol

from taskgaze.arrays import Image
from taskgaze.errors import TaskgazeError


class CameraError(TaskgazeError):
    """The camera gives no usable image; the message names the cause and the fix."""


class CameraSource(Protocol):
    """A camera. On failure it raises `CameraError`: `close` follows, then `open` until it works."""

    def open(self) -> None:
        """Connect."""

    def read(self) -> Image | None:
        """Wait for the next image. None means that a recording has ended."""

    def close(self) -> None:
        """Let go of the camera. Safe at any time, and twice."""
