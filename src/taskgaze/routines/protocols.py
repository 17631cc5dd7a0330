"""What a routine is given and what it returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from taskgaze.arrays import Image
from taskgaze.geometry.view import View
from taskgaze.records import Detection, Measurement, Odometry, Peak, SearchRequest, TaskEvidence


@dataclass(frozen=True, slots=True)
class Frame:
    """An image, with the time and the poses at which it was captured."""

    rgb: Image
    stamp_s: float
    pan_rad: float
    tilt_rad: float
    odometry: Odometry | None = None
    joints: Mapping[str, float] = field(default_factory=dict)
    task_evidence: TaskEvidence | None = None
    detections: Sequence[Detection] | None = None  # from a world that stands in for the detector
    searches: Sequence[SearchRequest] = ()  # from a world that asks for things


@dataclass(frozen=True, slots=True)
class Findings:
    """One routine's share of an `Observation`, whose fields these mirror."""

    detections: Sequence[Detection] | None = None
    measurements: Mapping[str, Sequence[Measurement]] = field(default_factory=dict)
    peaks: Sequence[Peak] | None = None


class Routine(Protocol):
    """Measures images. It is built as `Class(settings, context)`."""

    def measure(self, rgb: Image, view: View) -> Findings:
        """Examine one image, which has the size of the view's lens."""
