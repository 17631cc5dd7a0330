"""Inhibitory tags, which keep a search from going back."""

import numpy as np

from taskgaze.priority.grids import Map
from taskgaze.priority.selection import InhibitionOfReturn
from taskgaze.search.protocols import Trail

FOVEA_DEG = 1.0  # a peak this near to the gaze is being looked at
_RADIUS_DEG = 2.5
_MEMORY, _FADE = 12.0, 12.0  # in fixations


class Tags:
    """Tags each fixated place or, with `only_peaks`, each peak that was looked at and left.

    The second suits a selector that closes in by steps, since a step may land beside the target.
    """

    def __init__(self, only_peaks: bool) -> None:
        self._only_peaks = only_peaks
        self._tags = InhibitionOfReturn(_RADIUS_DEG, _MEMORY, _FADE)

    def __call__(self, priority: Map, trail: Trail) -> Map:
        """Tag the present fixation if it is due one, and return what the tags leave of the map."""
        scene, now = trail.scene, len(trail.points_px)
        cells_deg = scene.cells_px(priority.shape) / scene.degree_px
        if self._only_peaks:
            left = np.multiply(priority, self._tags.gain(cells_deg, now), dtype=np.float32)
            if not is_on_peak(left, trail):
                return left
        self._tags.mark(trail.gaze_px / scene.degree_px, now)
        return np.multiply(priority, self._tags.gain(cells_deg, now), dtype=np.float32)


def is_on_peak(priority: Map, trail: Trail) -> bool:
    """Say whether the map's highest point is in the fovea."""
    offset_px = trail.scene.peak_px(priority) - trail.gaze_px
    return bool(np.hypot(*offset_px) <= FOVEA_DEG * trail.scene.degree_px)
