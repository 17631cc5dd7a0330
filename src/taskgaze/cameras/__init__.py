"""Getting images from a device, a video file or a stream, always the newest."""

from taskgaze.cameras.arrivals import Arrivals
from taskgaze.cameras.feed import CameraFeed, Capture, fit
from taskgaze.cameras.protocols import CameraError, CameraSource
from taskgaze.cameras.sources import SourceKind, kind_of, turns_with_head

__all__ = [
    "Arrivals",
    "CameraError",
    "CameraFeed",
    "CameraSource",
    "Capture",
    "SourceKind",
    "fit",
    "kind_of",
    "turns_with_head",
]
