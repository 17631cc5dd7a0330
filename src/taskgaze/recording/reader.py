"""Reading a recording from its start, with no use of the index that a killed run never writes."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcap.exceptions import EndOfFile
from mcap.records import Channel, Chunk, Message, Metadata, Schema
from mcap.stream_reader import StreamReader, breakup_chunk
from mcap_ros2.decoder import DecoderFactory

from taskgaze.errors import InputError
from taskgaze.recording import pictures
from taskgaze.recording.layout import unpack
from taskgaze.recording.manifest import METADATA_NAME, Manifest
from taskgaze.recording.recorder import TOPICS
from taskgaze.records import Gaze, Observation

MAX_CHUNK_BYTES = 64 * 2**20
_KINDS = {topic: kind for kind, topic in TOPICS.items()}


@dataclass(frozen=True, slots=True)
class RecordedStep:
    """What the controller was given, and what it answered."""

    seen: Observation
    gaze: Gaze


@dataclass(frozen=True, slots=True)
class Picture:
    """The frame of the step with that stamp."""

    stamp_s: float
    jpeg: bytes


class Recording:
    """A recorded run. Iterating gives its steps and pictures in order, in constant memory.

    Attributes:
        manifest: What to build the controller with.
        flaw: After iterating, why the file ended early; None if it is whole.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.flaw: str | None = None
        for record in self._records():
            if isinstance(record, Metadata) and record.name == METADATA_NAME:
                self.manifest = Manifest.from_metadata(record.metadata, path)
                return
        raise InputError(f"{path}: not a taskgaze recording. Make one with `run --record`.")

    def __iter__(self) -> Iterator[RecordedStep | Picture]:
        seen = None
        for item in self._items():
            if isinstance(item, Observation):
                seen = item
            elif isinstance(item, Picture):
                yield item
            elif seen:
                yield RecordedStep(seen, item)
                seen = None

    def _items(self) -> Iterator[Observation | Gaze | Picture]:
        decoders = DecoderFactory()
        schemas: dict[int, Schema] = {}
        channels: dict[int, Channel] = {}
        try:
            for record in self._records():
                if isinstance(record, Schema):
                    schemas[record.id] = record
                elif isinstance(record, Channel):
                    channels[record.id] = record
                elif isinstance(record, Message):
                    channel = channels[record.channel_id]
                    decode: Any = decoders.decoder_for("cdr", schemas.get(channel.schema_id))
                    if channel.topic == f"/{pictures.TOPIC}":
                        yield Picture(record.log_time / 1e9, bytes(decode(record.data).data))
                    elif channel.topic in _KINDS:
                        yield unpack(_KINDS[channel.topic], decode(record.data))
        except (KeyError, TypeError, ValueError, struct.error):
            self.flaw = "is damaged"

    def _records(self) -> Iterator[object]:
        with self.path.open("rb") as file:
            stream = StreamReader(file, emit_chunks=True, record_size_limit=MAX_CHUNK_BYTES)
            try:
                for record in stream.records:
                    if not isinstance(record, Chunk):
                        yield record
                    elif record.uncompressed_size <= MAX_CHUNK_BYTES:
                        yield from breakup_chunk(record, validate_crc=True)
                    else:
                        self.flaw = f"has a chunk over the limit of {MAX_CHUNK_BYTES >> 20} MiB"
                        return
            except (EndOfFile, struct.error):
                self.flaw = "was cut short"
            except Exception:  # noqa: BLE001 (each decompressor has errors of its own)
                self.flaw = "is damaged"
