"""TAM's selection (Zelinsky 2008): the centroid of a population that a rising threshold prunes."""

import numpy as np

from taskgaze.arrays import Array
from taskgaze.priority.grids import Map
from taskgaze.search.inhibition import FOVEA_DEG
from taskgaze.search.protocols import Trail

_FIRST_THRESHOLD, _STEP = 0.05, 0.05  # as shares of the map's peak
_LEAST_SHARE_OF_THE_WAY = 0.4


class PopulationAverage:
    """Raises the threshold until the centroid is far enough from the gaze to be worth a saccade.

    The threshold carries over from one fixation to the next, so early saccades land between
    objects and later ones on the best. It starts again once gaze has reached the peak.
    """

    def __init__(self) -> None:
        self._threshold = _FIRST_THRESHOLD

    def __call__(self, priority: Map, trail: Trail) -> Array:
        """Return the next fixation."""
        scene, gaze_px = trail.scene, trail.gaze_px
        peak_px, fovea_px = scene.peak_px(priority), FOVEA_DEG * scene.degree_px
        way_px = np.hypot(*(peak_px - gaze_px))
        alive = priority > self._threshold * priority.max()
        weights, places_px = priority[alive], scene.cells_px(priority.shape)[alive]
        while (kept := weights > self._threshold * priority.max()).any():
            weights, places_px = weights[kept], places_px[kept]
            centroid_px: Array = weights @ places_px / weights.sum()
            self._threshold += _STEP
            if np.hypot(*(centroid_px - peak_px)) <= fovea_px / 2:
                break
            if np.hypot(*(centroid_px - gaze_px)) >= max(
                fovea_px, _LEAST_SHARE_OF_THE_WAY * way_px
            ):
                return centroid_px
        self._threshold = _FIRST_THRESHOLD
        return peak_px
