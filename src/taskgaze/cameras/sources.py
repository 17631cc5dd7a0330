"""What `camera.source` stands for."""

from enum import Enum
from pathlib import Path

from taskgaze.cameras.protocols import CameraSource
from taskgaze.errors import InputError
from taskgaze.robot import CameraSettings, HeadSettings


class SourceKind(Enum):
    """The kinds of `camera.source`."""

    DEVICE = "device"
    FILE = "video file"
    STREAM = "stream"
    TOPIC = "ROS topic"


def kind_of(source: int | str) -> SourceKind:
    """Tell the kind from the spelling alone. A topic's name cannot hold a dot."""
    if isinstance(source, int) or source.isdecimal() or source.startswith("/dev/"):
        return SourceKind.DEVICE
    if "://" in source:
        return SourceKind.STREAM
    return SourceKind.FILE if Path(source).suffix else SourceKind.TOPIC


def turns_with_head(camera: CameraSettings, head: HeadSettings) -> bool:
    """Whether the picture follows the head's pose. If not, its frames look straight ahead.

    A video file never does, and a real camera does not on the `virtual` head. Giving their frames
    the head's pose would make a still object seem to run away from every look.
    """
    kind = SourceKind.TOPIC if camera.source is None else kind_of(camera.source)
    return kind is SourceKind.TOPIC or not (
        kind is SourceKind.FILE or head.driver.type == "virtual"
    )


def make_source(camera: CameraSettings) -> CameraSource:
    """Return the file's source, not yet opened."""
    from taskgaze.cameras.device import DeviceCamera
    from taskgaze.cameras.video import StreamCamera, VideoFile

    if camera.source is None:
        raise InputError(
            "camera.source is not set. Give a device number, a video file or a stream's address, "
            "or simulate the robot with --world watch."
        )
    kind, source = kind_of(camera.source), str(camera.source)
    if kind is SourceKind.TOPIC:
        raise InputError(
            "camera.source is not a device, a file with a suffix or an address with ://. "
            "If it is a ROS topic, start the robot with robot.launch.py."
        )
    if kind is SourceKind.DEVICE:
        return DeviceCamera(source, camera)
    return StreamCamera(source) if kind is SourceKind.STREAM else VideoFile(source, camera.rate_hz)
