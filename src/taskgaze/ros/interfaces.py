"""The records that travel between nodes, and the `.msg` files that are written from them.

After changing a record, run `python -m taskgaze.ros.interfaces` and rebuild `taskgaze_msgs`.
"""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass

from taskgaze import records
from taskgaze.arrays import Image
from taskgaze.files import shipped
from taskgaze.recording.layout import PACKAGE, layout_of
from taskgaze.records import Observation, Peak, Track
from taskgaze.routines import Frame
from taskgaze.worlds import Command

_BESIDE_THE_IMAGE = [each.name for each in fields(Frame) if each.name != "rgb"]


@dataclass(frozen=True, slots=True)
class Tick:
    """One step of a lockstep run: exactly what the world senses, but for the image.

    Attributes:
        sensed: The time and the poses; with no image, the routines' results too.
        has_image: One image on `image_raw` belongs to this tick.
        now_s: The time of the decision, which a late camera's stamp lags.
        until_s: The end of the step.
    """

    sensed: Observation
    has_image: bool
    now_s: float
    until_s: float

    @classmethod
    def of(cls, sensed: Frame | Observation, now_s: float, until_s: float) -> "Tick":
        """Return the tick for what a world sensed."""
        if isinstance(sensed, Observation):
            return cls(sensed, False, now_s, until_s)
        rest = {name: getattr(sensed, name) for name in _BESIDE_THE_IMAGE}
        return cls(Observation(**rest), True, now_s, until_s)

    def frame(self, rgb: Image) -> Frame:
        """Put the frame together again."""
        return Frame(rgb, **{name: getattr(self.sensed, name) for name in _BESIDE_THE_IMAGE})


@dataclass(frozen=True, slots=True)
class TrackArray:
    """Every object that the behaviours know of, seen from the base."""

    stamp_s: float
    tracks: Sequence[Track]


@dataclass(frozen=True, slots=True)
class Peaks:
    """The priority map's peaks in the frame with that stamp."""

    stamp_s: float
    peaks: Sequence[Peak]


RECORDS: list[type] = [
    *(kind for _, kind in inspect.getmembers(records, inspect.isclass) if is_dataclass(kind)),
    Command,
    Peaks,
    Tick,
    TrackArray,
]


def definitions() -> dict[str, Sequence[str]]:
    """Return the field lines of each message, by its name with the package's."""
    return {name: lines for kind in RECORDS for name, lines in layout_of(kind).definitions.items()}


def message_files() -> dict[str, str]:
    """Return the text of each file in `taskgaze_msgs/msg`, by its name."""
    docs = {kind.__name__: inspect.getdoc(kind) for kind in RECORDS}
    files = {}
    for full_name, lines in definitions().items():
        name = full_name.removeprefix(f"{PACKAGE}/")
        doc = f"{docs.get(name) or 'One entry of a mapping.'}\n\nWritten by `python -m {_MODULE}`."
        # The IDL that rosidl makes of comments must be ASCII.
        comments = [f"# {line}".rstrip().encode("ascii", "replace") for line in doc.splitlines()]
        files[f"{name}.msg"] = "\n".join([*map(bytes.decode, comments), "", *lines, ""])
    return files


def _write_message_files() -> None:
    folder, wanted = shipped(f"ros_ws/src/{PACKAGE}/msg"), message_files()
    present = {file.name: file.read_text() for file in folder.glob("*.msg")}
    for name in present.keys() - wanted.keys():
        (folder / name).unlink()
    for name, text in wanted.items() - present.items():  # an untouched file needs no rebuild
        (folder / name).write_text(text)


_MODULE = "taskgaze.ros.interfaces"

if __name__ == "__main__":
    _write_message_files()
