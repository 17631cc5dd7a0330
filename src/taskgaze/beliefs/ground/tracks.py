"""A Kalman filter for each object on the ground that has been seen and not yet passed."""

from math import cos, exp, pi, sin, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array
from taskgaze.beliefs import kalman
from taskgaze.beliefs.ground.stride import Stride, carry
from taskgaze.beliefs.quadrature import WEIGHTS, spread_points
from taskgaze.geometry.footprint import covers
from taskgaze.jit import compiled

PASSED_M = -0.3  # there is no turning back for something this far behind
_JUST_SEEN, _GIVE_UP = 0.99, 0.05  # chances that a track is real
_NEW_PER_M2 = 0.01  # a sighting that no track explains this well is a new object


class GroundTracks(NamedTuple):
    """n objects."""

    ids: NDArray[np.int64]
    p_real: Array
    means_m: Array  # (n, 2)
    covariances_m2: Array  # (n, 2, 2)


@compiled
def no_tracks(count: int = 0) -> GroundTracks:
    """Return room for `count` tracks, none of them real."""
    ids = np.zeros(count, np.int64)
    return GroundTracks(ids, np.zeros(count), np.zeros((count, 2)), np.zeros((count, 2, 2)))


@compiled
def predict(tracks: GroundTracks, stride: Stride) -> GroundTracks:
    """Carry the tracks through a stride.

    The moments are exact for a Gaussian error in the turn. Linearising would miss that such an
    error bends a far object's cloud into an arc, and would make the filter overconfident.
    """
    means_m, covariances_m2 = np.empty_like(tracks.means_m), np.empty_like(tracks.covariances_m2)
    kept = exp(-stride.heading_variance_rad2)
    c, s = kept * cos(stride.turn_rad), kept * sin(stride.turn_rad)
    jacobian, noise = np.array(((c, s), (-s, c))), np.empty((2, 2))
    turn_only = Stride(stride.turn_rad, 0.0, 0.0, 0.0, 0.0)
    for i, before in enumerate(tracks.covariances_m2):
        x, y = carry(tracks.means_m[i, 0], tracks.means_m[i, 1], turn_only)
        means_m[i] = sqrt(kept) * x - stride.forward_m, sqrt(kept) * y - stride.left_m
        mean_square_m2 = x * x + y * y + before[0, 0] + before[1, 1]
        all_round = (1 - kept * kept) * mean_square_m2 / 2 + stride.position_variance_m2
        radial = kept * kept - kept
        noise[0] = all_round + radial * x * x, radial * x * y
        noise[1] = radial * x * y, all_round + radial * y * y
        covariances_m2[i] = kalman.propagate(before, jacobian, noise)
    return GroundTracks(tracks.ids, tracks.p_real, means_m, covariances_m2)


@compiled
def correct(
    tracks: GroundTracks,
    seen_m: Array,
    noises_m2: Array,
    patch: Array,
    sight_m: float,
    p_detect: float,
    first_id: int,
) -> GroundTracks:
    """Take in a look at `patch`: update what was seen, doubt what was not, and add what is new."""
    known = len(tracks.ids)
    after = no_tracks(known + len(seen_m))
    sighting_of = _associate(tracks, seen_m, noises_m2)
    for i, sighting in enumerate(sighting_of):
        mean, covariance, p_real = tracks.means_m[i], tracks.covariances_m2[i], _JUST_SEEN
        if sighting >= 0:
            innovation = seen_m[sighting] - mean
            mean, covariance = kalman.update(
                mean, covariance, innovation, np.eye(2), noises_m2[sighting]
            )
        else:
            mean, covariance, p_miss = _not_seen(mean, covariance, patch, sight_m, p_detect)
            p_real = tracks.p_real[i] * p_miss / (1 - tracks.p_real[i] * (1 - p_miss))
        _put(after, i, tracks.ids[i], p_real, mean, covariance)
    for sighting in range(len(seen_m)):
        if not (sighting_of == sighting).any():
            mean, covariance = seen_m[sighting], noises_m2[sighting]
            _put(after, known + sighting, first_id + sighting, _JUST_SEEN, mean, covariance)
    return prune(after)


@compiled
def prune(tracks: GroundTracks) -> GroundTracks:
    """Drop what has been passed, and what is probably not there."""
    kept = (tracks.p_real > _GIVE_UP) & (tracks.means_m[:, 0] > PASSED_M)
    if kept.all():
        return tracks
    after = no_tracks(int(kept.sum()))
    for row, i in enumerate(np.flatnonzero(kept)):
        mean, covariance = tracks.means_m[i], tracks.covariances_m2[i]
        _put(after, row, tracks.ids[i], tracks.p_real[i], mean, covariance)
    return after


@compiled
def p_covered(tracks: GroundTracks, patch: Array, sight_m: float) -> Array:
    """Return the chance that each track lies in a footprint."""
    chances = np.zeros(len(tracks.ids))
    for i in range(len(chances)):
        for k, (x, y) in enumerate(spread_points(tracks.means_m[i], tracks.covariances_m2[i])):
            chances[i] += WEIGHTS[k] * covers(patch, sight_m, x, y)
    return chances


@compiled
def _put(
    tracks: GroundTracks, row: int, identity: int, p_real: float, mean: Array, covariance: Array
) -> None:
    tracks.ids[row], tracks.p_real[row] = identity, p_real
    for i in range(2):
        tracks.means_m[row, i] = mean[i]
        for j in range(2):
            tracks.covariances_m2[row, i, j] = covariance[i, j]


@compiled
def _associate(tracks: GroundTracks, seen_m: Array, noises_m2: Array) -> NDArray[np.int64]:
    """Pair tracks with sightings, likeliest first. Return each track's sighting, or −1."""
    density = np.zeros((len(tracks.ids), len(seen_m)))
    for i, own in enumerate(tracks.covariances_m2):
        for j, noise in enumerate(noises_m2):
            dx, dy = seen_m[j, 0] - tracks.means_m[i, 0], seen_m[j, 1] - tracks.means_m[i, 1]
            xx, xy, yy = own[0, 0] + noise[0, 0], own[0, 1] + noise[0, 1], own[1, 1] + noise[1, 1]
            determinant = xx * yy - xy * xy
            distance2 = (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / determinant
            density[i, j] = tracks.p_real[i] * exp(-distance2 / 2) / (2 * pi * sqrt(determinant))
    sighting_of = np.full(len(tracks.ids), -1)
    while density.size and density.max() > _NEW_PER_M2:
        track, sighting = divmod(int(density.argmax()), len(seen_m))
        sighting_of[track] = sighting
        density[track], density[:, sighting] = 0.0, 0.0
    return sighting_of


@compiled
def _not_seen(
    mean: Array, covariance: Array, patch: Array, sight_m: float, p_detect: float
) -> tuple[Array, Array, float]:
    """Shift a Gaussian away from where the look found nothing; also return a miss's chance."""
    points = spread_points(mean, covariance)
    weights = WEIGHTS.copy()
    for k in range(len(points)):
        weights[k] *= 1 - p_detect * covers(patch, sight_m, points[k, 0], points[k, 1])
    p_miss = weights.sum()
    if p_miss == 0:
        return mean, covariance, 0.0
    # The few points that may be left cannot say that the cloud is tighter, so it keeps its size.
    return (points.T * weights).sum(axis=1) / p_miss, covariance, p_miss
