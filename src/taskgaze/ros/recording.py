"""Recording from the `gaze_controller` node, which alone sees each observation complete."""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from sensor_msgs.msg import CompressedImage

from taskgaze.recording import pictures
from taskgaze.ros.messages import stamp_of
from taskgaze.ros.node import TaskgazeNode

if TYPE_CHECKING:
    from taskgaze.recording.recorder import Recorder


def start_recording(node: TaskgazeNode) -> "Recorder | None":
    """Open the file that `record` names. A restarted node numbers a new one beside it."""
    name = node.parameters.declare("record", "", "An MCAP file to record the run to.")
    if not name:
        return None
    from taskgaze.recording.recorder import FLUSH_S, Recorder

    path = first = Path(name).expanduser()
    numbered = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
    while path.exists():
        path = next(numbered)
    recorder = node.resources.enter_context(Recorder(path, node.scenario, node.seed, node.episode))
    node.get_logger().info(f"Recording to {path.resolve()}")
    node.create_subscription(
        CompressedImage,
        pictures.TOPIC,
        lambda image: recorder.add_jpeg(bytes(image.data), stamp_of(image)),
        node.qos_out,
    )

    def flush() -> None:
        recorder.flush()
        if recorder.fault:
            node.complain(recorder.fault)

    node.every(FLUSH_S, flush)
    return recorder
