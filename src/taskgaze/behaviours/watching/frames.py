"""What the watching behaviours share in reading a frame."""

from collections.abc import Sequence
from math import atan2, cos, hypot, sin

import numpy as np

from taskgaze.arrays import Array
from taskgaze.beliefs.window import turn
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View
from taskgaze.jit import compiled
from taskgaze.records import Detection, Observation
from taskgaze.robot import CameraSettings

_NOTHING = np.empty((0, 4))
_EDGE = 0.99
_CUT_SD = np.array([0.4, 0.05])  # in boxes; one cut at the top or bottom often stays so
_MOST_DOUBT_RAD = 0.1
_LONGEST_GAP_S = 3600.0


class FrameClock:
    """Tells the time from frame to frame, and which frames count as looking.

    Attributes:
        dt_s: The time since the frame before; one period of the camera at the first.
        looked: Whether a detector examined the frame. On a robot with none, pointing is looking.
    """

    def __init__(self, camera: CameraSettings) -> None:
        self.dt_s = 1 / camera.rate_hz
        self.looked = False
        self._has_detector = camera.detector is not None
        self._stamp_s: float | None = None

    def tick(self, seen: Observation) -> None:
        """Move on to a frame."""
        if self._stamp_s is not None:
            self.dt_s = float(min(seen.stamp_s - self._stamp_s, _LONGEST_GAP_S))
        self._stamp_s = seen.stamp_s
        self._has_detector |= seen.detections is not None
        self.looked = seen.detections is not None or not self._has_detector


def sightings(detections: Sequence[Detection], view: View) -> Array:
    """Return each detection's pan and tilt from the base, and the extra variance of each.

    The centre of a box that the image's edge cuts slides with the head, and would pass for motion.
    """
    if not detections:
        return _NOTHING
    boxes_px = np.array([(d.u_px, d.v_px, d.width_px, d.height_px) for d in detections], float)
    lens = view.lens
    return _sightings(
        boxes_px, lens.centre_px, lens.focal_px, float(view.pan_rad), float(view.tilt_rad)
    )


@compiled
def _sightings(
    boxes_px: Array, centre_px: Array, focal_px: float, pan_rad: float, tilt_rad: float
) -> Array:
    found = np.zeros_like(boxes_px)
    for each, box_px in enumerate(boxes_px):
        left, up = (centre_px[0] - box_px[0]) / focal_px, (centre_px[1] - box_px[1]) / focal_px
        ahead, rise = cos(tilt_rad) - up * sin(tilt_rad), sin(tilt_rad) + up * cos(tilt_rad)
        found[each, 0] = turn(pan_rad + atan2(left, ahead))
        found[each, 1] = atan2(rise, hypot(left, ahead))
        for axis in range(2):
            reaches_px = abs(box_px[axis] - centre_px[axis]) + box_px[axis + 2] / 2
            if reaches_px >= _EDGE * centre_px[axis]:
                doubt_rad = max(box_px[2], box_px[3], 0.0) * _CUT_SD[axis] / focal_px
                found[each, axis + 2] = min(doubt_rad, _MOST_DOUBT_RAD) ** 2
    return found


def compile_sightings(lens: Lens) -> None:
    """Have the compiling done now, not during the first frame."""
    sightings([Detection(label="", u_px=0.0, v_px=0.0)], View(lens, 0.0, 0.0))


def directions_key(label: str) -> str:
    """Return the key of `Observation.measurements` that holds a label's pans and tilts."""
    return f"{label}/direction"
