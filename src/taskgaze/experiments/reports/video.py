"""Writing H.264 that browsers play."""

from fractions import Fraction
from pathlib import Path

import av

from taskgaze.arrays import Image

_TICKS_PER_S = 1000


class VideoWriter:
    """Encodes pictures of one size, each shown from its own time."""

    def __init__(self, path: Path) -> None:
        self._container = av.open(str(path), "w", options={"movflags": "+faststart"})
        # Frequent key frames let the report's timeline scrub without a wait.
        options = {"crf": "23", "preset": "veryfast", "g": "20", "bf": "0"}
        self._stream = self._container.add_stream("libx264", options=options)
        self._codec = self._stream.codec_context
        self._codec.pix_fmt, self._codec.time_base = "yuv420p", Fraction(1, _TICKS_PER_S)

    def add(self, rgb: Image, time_s: float) -> None:
        """Append a picture; an odd last row or column is dropped, as the format needs."""
        height_px, width_px = (size // 2 * 2 for size in rgb.shape[:2])
        if not self._codec.is_open:
            self._codec.width, self._codec.height = width_px, height_px
        frame = av.VideoFrame.from_ndarray(rgb[:height_px, :width_px].copy(), format="rgb24")
        frame.pts, frame.time_base = round(time_s * _TICKS_PER_S), Fraction(1, _TICKS_PER_S)
        self._container.mux(self._stream.encode(frame))

    def __enter__(self) -> "VideoWriter":
        return self

    def __exit__(self, *_: object) -> None:
        with self._container:
            if self._codec.is_open:
                self._container.mux(self._stream.encode())
