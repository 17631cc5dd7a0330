"""Writing a run to MCAP, in ROS 2's encoding, so that Foxglove and `ros2 bag` open it too."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mcap_ros2.writer import Writer

from taskgaze.arrays import Image
from taskgaze.errors import InputError, TaskgazeError
from taskgaze.recording import pictures
from taskgaze.recording.layout import as_dict, layout_of, pack, pack_header, to_ns
from taskgaze.recording.manifest import METADATA_NAME, Manifest
from taskgaze.records import Gaze, Observation
from taskgaze.scenario import Scenario

FLUSH_S = 0.5  # a kill loses at most this much
TOPICS: dict[type, str] = {Observation: "/observation", Gaze: "/gaze"}
_HEADER = {
    "std_msgs/Header": ["builtin_interfaces/Time stamp", "string frame_id"],
    "builtin_interfaces/Time": ["int32 sec", "uint32 nanosec"],
}
_IMAGE = {
    "sensor_msgs/CompressedImage": ["std_msgs/Header header", "string format", "uint8[] data"]
}

_log = logging.getLogger(__name__)


class _Writer(Writer):
    def end_chunk(self) -> None:
        self._writer.flush()  # type: ignore[no-untyped-call]


def require_new(path: Path) -> None:
    """Refuse to record over anything."""
    if path.exists():
        raise InputError(f"{path} exists. Move it, or record to another file.")


class Recorder:
    """Appends to a new file as the run goes. Use it in a `with` block, from one thread.

    A full disk ends the recording but not the run: the error is raised when the block ends.

    Attributes:
        fault: Why recording has stopped, if it has.
    """

    def __init__(self, path: Path, scenario: Scenario, seed: int, episode: int = 0) -> None:
        require_new(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        self.fault: str | None = None
        self._path, self._file = path, path.open("xb")
        self._thinner, self._flushed_s = pictures.Thinner(), 0.0
        self._writer = _Writer(self._file)
        self._writer.add_metadata(METADATA_NAME, Manifest(scenario, seed, episode).to_metadata())
        self._schemas = {kind: self._register(layout_of(kind).definitions) for kind in TOPICS}
        self._image_schema = self._register(_IMAGE)
        self.flush()

    def add(self, seen: Observation, gaze: Gaze, rgb: Image | None = None) -> None:
        """Record one step: what the controller was given, its answer, and perhaps the frame."""
        for record in (seen, gaze):
            kind = type(record)
            self._write(TOPICS[kind], self._schemas[kind], pack(record, as_dict), seen.stamp_s)
        if rgb is not None and self._thinner.keeps(seen.stamp_s):
            self.add_jpeg(pictures.to_jpeg(rgb), seen.stamp_s)
        if time.monotonic() - self._flushed_s >= FLUSH_S:
            self.flush()

    def add_jpeg(self, jpeg: bytes, stamp_s: float) -> None:
        """Record a frame that is compressed already."""
        image = {
            "header": pack_header(stamp_s, "", as_dict),
            "format": pictures.FORMAT,
            "data": jpeg,
        }
        self._write(f"/{pictures.TOPIC}", self._image_schema, image, stamp_s)

    def flush(self) -> None:
        """Hand everything so far to the system, where it outlives this process."""
        self._flushed_s = time.monotonic()
        if not self.fault:
            with self._noting_failure():
                self._writer.end_chunk()

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if not self.fault:
            with self._noting_failure():
                self._writer.finish()  # type: ignore[no-untyped-call]
                self._file.flush()
        with suppress(OSError):  # the same failure again
            self._file.close()
        if self.fault and failure is None:
            raise TaskgazeError(self.fault)

    def _register(self, definitions: Mapping[str, Sequence[str]]) -> Any:
        (name, lines), *others = {**definitions, **_HEADER}.items()
        parts = [lines, *([f"{'=' * 80}\nMSG: {other}", *fields] for other, fields in others)]
        text = "".join(f"{line}\n" for part in parts for line in part)
        return self._writer.register_msgdef(name.replace("/", "/msg/"), text)

    def _write(self, topic: str, schema: Any, message: object, stamp_s: float) -> None:
        if not self.fault:
            with self._noting_failure():
                self._writer.write_message(topic, schema, message, to_ns(stamp_s))

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.fault = f"{self._path}: {error.strerror}. The recording ends there."
            _log.warning(self.fault)
