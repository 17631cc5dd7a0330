"""What the watching behaviours share in reading a frame."""

import numpy as np

from taskgaze.arrays import Array
from taskgaze.geometry.view import View
from taskgaze.records import Detection, Observation
from taskgaze.robot import CameraSettings

_NOTHING = np.empty((0, 2))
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


def directions_rad(detections: list[Detection], view: View) -> Array:
    """Return the (n, 2) pan and tilt of detections, from the base."""
    if not detections:
        return _NOTHING
    return view.aims_rad(np.array([(each.u_px, each.v_px) for each in detections], dtype=float))


def directions_key(label: str) -> str:
    """Return the key of `Observation.measurements` that holds a label's pans and tilts."""
    return f"{label}/direction"
