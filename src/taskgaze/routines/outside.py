"""Settings for a detector in another process. The `camera` node listens to it; no routine can."""

from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.errors import InputError
from taskgaze.geometry.view import View
from taskgaze.robot import CameraSettings, Context
from taskgaze.routines import ROUTINES, Findings
from taskgaze.settings import Settings

TOPIC_PATTERN = r"^/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*$"


class OutsideSettings(Settings):
    """Any node that publishes `vision_msgs/Detection2DArray`."""

    topic: str = Field("detections", pattern=TOPIC_PATTERN, description="Where it publishes.")
    min_score: float = Field(0.0, description="Detections that score lower are dropped.")
    labels: dict[str, str] = Field({}, description="Labels for its class ids, such as 0: person.")


class OutsideDetector:
    """Takes the detections of another ROS node.

    Stands in the table of routines, so that a file that names it can be checked anywhere.
    """

    Settings = OutsideSettings

    def __init__(self, settings: OutsideSettings, context: Context) -> None:
        pass

    def measure(self, rgb: Image, view: View) -> Findings:
        raise InputError(
            "camera.detector: an outside detector needs the ROS nodes on a real camera. "
            "Add --ros, or use robot.launch.py."
        )


def outside_settings(camera: CameraSettings) -> OutsideSettings | None:
    """Return the detector's settings if it is an outside one."""
    if camera.detector is None or camera.detector.type != "outside":
        return None
    settings: OutsideSettings = ROUTINES.configure(camera.detector, "camera.detector").settings
    return settings
