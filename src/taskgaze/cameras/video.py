"""Video files and network streams, through PyAV, which keeps FFmpeg's log of addresses quiet."""

import logging
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import Any
from urllib.parse import quote

import av
import numpy as np

from taskgaze.arrays import Image
from taskgaze.cameras.protocols import CameraError
from taskgaze.redaction import redact

OPEN_TIMEOUT_S = 8.0
READ_TIMEOUT_S = 3.0

# FFmpeg's defaults study a stream for up to 5 s, and then deliver all of that late.
_LIVE_OPTIONS = {"rtsp_transport": "tcp", "analyzeduration": "200000", "flags": "low_delay"}
_PASSWORD = re.compile(r"^(\w+://[^:/]*:)(?!\d+/)(.*)@")

_log = logging.getLogger(__name__)


class _Decoder:
    """Frames from whatever FFmpeg opens."""

    advice = ""

    def __init__(self, address: str, **options: Any) -> None:
        self._address, self._options = address, options
        self._opened = ExitStack()
        self._frames: Iterator[av.VideoFrame] = iter(())

    def open(self) -> None:
        try:
            container = self._opened.enter_context(av.open(self._address, "r", **self._options))
        except av.FFmpegError as error:
            raise self._failure(error.strerror) from None
        if not container.streams.video:
            raise self._failure("it holds no video")
        self._frames = _intact_frames(container.demux(video=0))

    def close(self) -> None:
        self._frames = iter(())
        self._opened.close()

    def _next(self) -> av.VideoFrame | None:
        try:
            return next(self._frames, None)
        except av.FFmpegError as error:
            raise self._failure(error.strerror) from None

    def _failure(self, cause: str | None) -> CameraError:
        if cause == "Immediate exit requested":  # how FFmpeg words a time-out
            cause = "no answer in time"
        return CameraError(f"{redact(self._address)}: {cause}. {self.advice}")


class StreamCamera(_Decoder):
    """An RTSP or HTTP camera."""

    advice = "Check the address, the login and the network."

    def __init__(self, address: str) -> None:
        escaped = _PASSWORD.sub(lambda found: f"{found[1]}{quote(found[2], safe='%')}@", address)
        super().__init__(escaped, options=_LIVE_OPTIONS, timeout=(OPEN_TIMEOUT_S, READ_TIMEOUT_S))

    def read(self) -> Image:
        if (frame := self._next()) is None:
            raise self._failure("the stream broke off")
        return _upright_rgb(frame)


class VideoFile(_Decoder):
    """A recording, played at its own pace as if it were live."""

    advice = "Give camera.source a video file, such as an MP4."

    def __init__(self, path: str, rate_hz: float) -> None:
        """`rate_hz` paces frames that carry no time."""
        super().__init__(path)
        self._period_s = 1 / rate_hz
        self._start_s: float | None = None
        self._time_s = 0.0

    def open(self) -> None:
        super().open()
        self._start_s = None

    def read(self) -> Image | None:
        try:
            frame = self._next()
        except CameraError as error:  # reconnecting would play the file again for ever
            _log.warning("The video ends early. %s", error)
            return None
        if frame is None:
            return None
        self._time_s = self._time_s + self._period_s if frame.time is None else frame.time
        if self._start_s is None:
            self._start_s = time.monotonic() - self._time_s
        rgb = _upright_rgb(frame)
        time.sleep(max(self._start_s + self._time_s - time.monotonic(), 0.0))
        return rgb


def _intact_frames(packets: Iterable[Any]) -> Iterator[av.VideoFrame]:
    """Carry on past a damaged frame, as a player does."""
    for packet in packets:
        with suppress(av.InvalidDataError):
            yield from packet.decode()


def _upright_rgb(frame: av.VideoFrame) -> Image:
    """Phones store the sensor's picture, with a note of how to turn it."""
    rgb = np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90))
    return np.ascontiguousarray(rgb, np.uint8)
