"""How well a map predicts fixations, by the definitions of the MIT/Tuebingen saliency benchmark.

A map here is a density: non-negative, of the image's shape, with a sum of 1.
"""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from taskgaze.arrays import Array
from taskgaze.priority.grids import Map, as_density, grid_of

Density = Map | Array

EPSILON = 2.2204e-16  # the benchmark's, which keeps logarithms finite
TOP_SHARE = 0.2
EMD_CELLS = 25 * 19  # the benchmark's 1/32 of 800 × 600


@dataclass(frozen=True)
class Ranks:
    """Where each of n fixations stands among all the pixels of the map that predicted it.

    Attributes:
        higher: The share of the pixels that are higher, with half of those that are equal.
        reached: The share that are at least as high.
        false_alarms: Likewise, among the pixels that nobody fixated.
    """

    higher: Array
    reached: Array
    false_alarms: Array

    @classmethod
    def of(cls, density: Density, places: Array) -> "Ranks":
        """Rank (n, 2) places, given from 0 to 1 across and down the image."""
        pixels, size = np.sort(density, axis=None), density.size
        indices = _flat_indices(density, places)
        values, fixated = density.flat[indices], np.sort(density.flat[np.unique(indices)])
        above, reached = (size - pixels.searchsorted(values, side) for side in ("right", "left"))
        hits = len(fixated) - fixated.searchsorted(values)
        false_alarms = (reached - hits) / max(size - len(fixated), 1)
        return cls((above + reached) / (2 * size), reached / size, false_alarms)

    @classmethod
    def pooled(cls, parts: Sequence["Ranks"]) -> "Ranks":
        """Join fixations that were each ranked in a map of their own."""
        return cls(*map(np.concatenate, zip(*map(astuple, parts), strict=True)))

    def auc_judd(self) -> float:
        """Return the area under the ROC curve that has a threshold at each fixation's value."""
        _, first, counts = np.unique(self.reached, return_index=True, return_counts=True)
        hit_rates = np.r_[0, counts.cumsum() / counts.sum(), 1]
        alarm_rates = np.r_[0, self.false_alarms[first], 1]
        return float(np.diff(alarm_rates) @ (hit_rates[1:] + hit_rates[:-1]) / 2)

    def auc_borji(self) -> float:
        """Return the area against uniform negatives: every pixel, in place of a random sample."""
        return float(1 - self.higher.mean())

    def top_share(self) -> float:
        """Return Ehinger's share of fixations in the top 20% of the map. Ties count in part."""
        tied = 2 * (self.reached - self.higher)
        return float(np.clip((TOP_SHARE - self.reached) / tied + 1, 0, 1).mean())


def values_at(density: Density, places: Array) -> NDArray[Any]:
    """Return the map's values at (n, 2) places."""
    return np.take(density, _flat_indices(density, places))


def shuffled_auc(density: Density, places: Array, elsewhere: Array) -> float:
    """Return the area against the places fixated in other images, which cancels a centre bias."""
    values, negatives = values_at(density, places), np.sort(values_at(density, elsewhere))
    lower = negatives.searchsorted(values, "left") + negatives.searchsorted(values, "right")
    return float(lower.mean() / (2 * len(negatives)))


def nss(density: Density, places: Array) -> float:
    """Return the normalised scanpath saliency: the mean z-score at the fixations."""
    mean, sd = _mean_and_sd(density)
    return float(values_at(density, places).mean(dtype=float) - mean) / sd if sd else 0.0


def information_gain(density: Density, baseline: Density, places: Array) -> float:
    """Return the bits a fixation by which the map beats a baseline, of any resolution."""
    ours, theirs = (values_at(d, places).astype(float) * d.size for d in (density, baseline))
    floor = EPSILON * density.size
    return float(np.log2((ours + floor) / (theirs + floor)).mean())


def correlation(density: Density, people: Density) -> float:
    """Return Pearson's correlation, CC, with the map of people's fixations."""
    (mean, sd), (their_mean, their_sd) = _mean_and_sd(density), _mean_and_sd(people)
    covariance = cv2.mean((density - mean) * (people - their_mean))[0]
    return covariance / (sd * their_sd) if sd and their_sd else 0.0


def kl_divergence(density: Density, people: Density) -> float:
    """Return how many nats are lost by using the map in place of people's."""
    return float((people * np.log(people / (density + EPSILON) + EPSILON)).sum())


def similarity(density: Density, people: Density) -> float:
    """Return SIM: the mass that the two maps share."""
    return float(np.minimum(density, people).sum())


def earth_movers_distance(density: Density, people: Density) -> float:
    """Return the least mean distance, in pixels, over which mass moves to make people's map."""
    import ot  # takes seconds; OpenCV's solver stops early, up to 2% from the answer

    grid = grid_of(density.shape, EMD_CELLS)
    ours, theirs = (as_density(np.asarray(each, np.float32), grid) for each in (density, people))
    # Mass that both maps hold stays where it is, which leaves a quarter of the problem.
    surplus = (ours - theirs).ravel().astype(float)
    centres_px = np.indices(grid).reshape(2, -1).T * np.divide(density.shape, grid)
    piles, holes = surplus[surplus > 0], -surplus[surplus < 0]
    if not (moved := min(piles.sum(), holes.sum())):
        return 0.0
    distances_px = cdist(centres_px[surplus > 0], centres_px[surplus < 0])
    return float(moved * ot.emd2(piles / piles.sum(), holes / holes.sum(), distances_px))


def _flat_indices(density: Density, places: Array) -> NDArray[np.intp]:
    rows, columns = density.shape
    row = np.minimum((places[:, 1] * rows).astype(np.intp), rows - 1)
    column = np.minimum((places[:, 0] * columns).astype(np.intp), columns - 1)
    return np.asarray(row * columns + column, np.intp)


def _mean_and_sd(density: Density) -> tuple[float, float]:
    mean, sd = (each.item() for each in cv2.meanStdDev(density))
    return mean, sd if sd > 1e-5 * mean else 0.0  # less is rounding in a flat map
