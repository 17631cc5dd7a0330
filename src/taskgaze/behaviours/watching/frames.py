"""What the watching behaviours share in reading a frame."""

from collections.abc import Sequence

import numpy as np

from taskgaze.arrays import Array
from taskgaze.geometry.view import View
from taskgaze.records import Detection, Observation
from taskgaze.robot import CameraSettings

_NOTHING = np.empty((0, 4))
_EDGE = 0.99
_CUT_SD = np.array([0.4, 0.05])  # in boxes; one cut at the top or bottom often stays so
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
    centres_px, sizes_px, lens = boxes_px[:, :2], boxes_px[:, 2:], view.lens
    if not sizes_px.any():
        return np.concatenate([view.aims_rad(centres_px), sizes_px], axis=1)
    cut = np.abs(centres_px - lens.centre_px) + sizes_px / 2 >= _EDGE * lens.centre_px
    doubts_rad = (cut * sizes_px.max(axis=1, keepdims=True) * _CUT_SD / lens.focal_px).clip(0, 0.1)
    return np.concatenate([view.aims_rad(centres_px), doubts_rad**2], axis=1)


def directions_key(label: str) -> str:
    """Return the key of `Observation.measurements` that holds a label's pans and tilts."""
    return f"{label}/direction"
