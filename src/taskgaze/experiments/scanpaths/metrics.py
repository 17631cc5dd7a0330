"""How well a path finds a target, and how alike two paths are. A path is (n, 2), the start first.

The protocol is that of Yang et al. (2020): six saccades at most, and none after the target.
"""

from collections.abc import Sequence

import numpy as np

from taskgaze.arrays import Array, Indices
from taskgaze.jit import compiled

SACCADES = 6
Box = tuple[float, float, float, float]  # left, top, width and height

_SETTLED = 1e-3  # of the bandwidth
_MOST_SHIFTS = 300


def saccades_to(box_px: Box, path_px: Array) -> int | None:
    """Return how many saccades first bring gaze into the box; None if six do not."""
    offsets_px = path_px[1 : SACCADES + 1] - box_px[:2]
    inside = ((offsets_px >= 0) & (offsets_px <= box_px[2:])).all(axis=1)
    return int(inside.argmax()) + 1 if inside.any() else None


def until_target(box_px: Box | None, path_px: Array) -> Array:
    """Return the part of a path that is scored."""
    return path_px[: ((box_px and saccades_to(box_px, path_px)) or SACCADES) + 1]


def fixation_curve(box_px: Box, paths_px: Sequence[Array]) -> Array:
    """Return the share of paths that have reached the target after 1 to 6 saccades.

    Its sum is the area under the target fixation probability curve, TFP-AUC.
    """
    counts = np.array([saccades_to(box_px, each) or np.inf for each in paths_px])
    curve: Array = (counts[:, None] <= np.arange(1, SACCADES + 1)).mean(axis=0)
    return curve


def probability_mismatch(curve: Array, other: Array) -> float:
    """Return the area between two fixation curves."""
    return float(np.abs(curve - other).sum())


def scanpath_ratio(box_px: Box, path_px: Array) -> float | None:
    """Return the direct distance to the target over that travelled; None if it is not reached."""
    if saccades_to(box_px, path_px) is None:
        return None
    direct_px = np.hypot(*(np.add(box_px[:2], np.divide(box_px[2:], 2)) - path_px[0]))
    travelled_px = np.hypot(*np.diff(until_target(box_px, path_px), axis=0).T).sum()
    return float(direct_px / travelled_px) if travelled_px > direct_px else 1.0


class Clusters:
    """The places that a set of fixations gathers at, found by mean shift with a flat kernel."""

    def __init__(self, points_px: Array, bandwidth_px: float) -> None:
        modes_px, members = _shifted(np.ascontiguousarray(points_px, float), bandwidth_px)
        waiting_px = modes_px[np.lexsort((*modes_px.T[::-1], members))[::-1]]
        centres_px = []
        while len(waiting_px):
            centres_px.append(waiting_px[0])
            waiting_px = waiting_px[np.hypot(*(waiting_px - waiting_px[0]).T) > bandwidth_px]
        self.centres_px = np.array(centres_px)

    def labels(self, path_px: Array) -> Indices:
        """Name each fixation by its nearest cluster."""
        nearest: Indices = ((path_px[:, None] - self.centres_px) ** 2).sum(axis=2).argmin(axis=1)
        return nearest


@compiled
def _shifted(points: Array, bandwidth: float) -> tuple[Array, Array]:
    """Return the mode that each point climbs to, and how many points lie around that mode."""
    modes, members = points.copy(), np.zeros(len(points))
    for seed in range(len(points)):
        for _ in range(_MOST_SHIFTS):
            (x, y), sum_x, sum_y, count = modes[seed], 0.0, 0.0, 0
            for other in range(len(points)):
                if (points[other, 0] - x) ** 2 + (points[other, 1] - y) ** 2 <= bandwidth**2:
                    sum_x, sum_y = sum_x + points[other, 0], sum_y + points[other, 1]
                    count += 1
            modes[seed, 0], modes[seed, 1], members[seed] = sum_x / count, sum_y / count, count
            if np.hypot(modes[seed, 0] - x, modes[seed, 1] - y) <= _SETTLED * bandwidth:
                break
    return modes, members


@compiled
def sequence_score(labels: Indices, others: Indices) -> float:
    """Return the length of the longest common subsequence, over that of the longer sequence."""
    common = np.zeros((len(labels) + 1, len(others) + 1))
    for i, label in enumerate(labels):
        for j, other in enumerate(others):
            matched = common[i, j] + (label == other)
            common[i + 1, j + 1] = max(matched, common[i, j + 1], common[i + 1, j])
    return float(common[-1, -1] / max(len(labels), len(others)))
