"""The values of objects scattered over the ground, and what not knowing them costs.

Each object adds its own Q-function, whether it is tracked or only expected on unseen ground.
"""

from typing import NamedTuple

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import Prospect
from taskgaze.behaviours.walking import loss
from taskgaze.behaviours.walking.rules import HALF_WIDTH_M
from taskgaze.behaviours.walking.values import ValueTable, look_up
from taskgaze.beliefs.ground import tracks as ground_tracks
from taskgaze.beliefs.ground import unseen as unseen_ground
from taskgaze.beliefs.ground.stride import Stride
from taskgaze.beliefs.ground.tracks import GroundTracks
from taskgaze.beliefs.quadrature import WEIGHTS, spread_points
from taskgaze.geometry.footprint import covers
from taskgaze.jit import compiled
from taskgaze.routines.ground import SIGHT_M

_IN_SIGHT = 1.0 * (np.linalg.norm(unseen_ground.CELLS_M, axis=1, keepdims=True) < SIGHT_M)


class Scatter(NamedTuple):
    """All that is believed of one kind of object."""

    tracks: GroundTracks
    unseen: Array


class ScatterValues(NamedTuple):
    """One object's Q-function, the same at each cell of unseen ground, and the objects a cell."""

    table: ValueTable
    cell_q: Array
    per_cell: float


class Appraisal(NamedTuple):
    """Each action's expected value, and its values at each track's quadrature points."""

    mean_q: Array
    track_q: Array  # (tracks, actions, points)


class Losses(NamedTuple):
    """Equation 2, for one step."""

    of_tracks: Array
    of_cells: Array
    total: float


def scatter_values(table: ValueTable, items_per_m: float) -> ScatterValues:
    """Prepare a Q-function for a pavement with that many objects a metre."""
    per_cell = items_per_m / (2 * HALF_WIDTH_M) * unseen_ground.CELL_M**2
    return ScatterValues(table, look_up(table, unseen_ground.CELLS_M), per_cell)


@compiled
def predict(scatter: Scatter, stride: Stride) -> Scatter:
    """Carry the belief through a stride."""
    tracks = ground_tracks.predict(scatter.tracks, stride)
    return Scatter(tracks, unseen_ground.predict(scatter.unseen, stride))


@compiled
def correct(
    scatter: Scatter, seen_m: Array, noises_m2: Array, patch: Array, p_detect: float, first_id: int
) -> Scatter:
    """Take in a look at a footprint."""
    known = ground_tracks.correct(
        scatter.tracks, seen_m, noises_m2, patch, SIGHT_M, p_detect, first_id
    )
    return Scatter(known, unseen_ground.clear(scatter.unseen, patch, SIGHT_M, p_detect))


@compiled
def covered(scatter: Scatter, patches: Array) -> tuple[Array, Array]:
    """Return, for each footprint, the chance that it holds each track, and which cells it holds."""
    of_tracks = np.empty((len(patches), len(scatter.tracks.ids)))
    of_cells = np.empty((len(patches), scatter.unseen.size))
    for view, patch in enumerate(patches):
        of_tracks[view] = ground_tracks.p_covered(scatter.tracks, patch, SIGHT_M)
        for cell in range(scatter.unseen.size):
            x_m, y_m = unseen_ground.CELLS_M[cell]
            of_cells[view, cell] = covers(patch, SIGHT_M, x_m, y_m)
    return of_tracks, of_cells


@compiled
def appraise(scatter: Scatter, values: ScatterValues) -> Appraisal:
    """Read the Q-function under a belief."""
    _, p_real, means_m, covariances_m2 = scatter.tracks
    mean_q = values.per_cell * loss.weighted_sum(values.cell_q, scatter.unseen.ravel())
    track_q = np.empty((len(p_real), len(mean_q), len(WEIGHTS)))
    for i in range(len(p_real)):
        q = look_up(values.table, spread_points(means_m[i], covariances_m2[i]))
        mean_q += p_real[i] * loss.expected_values(q)
        for action in range(len(mean_q)):
            for k in range(len(q)):  # a loop copies several times as fast as a slice
                track_q[i, action, k] = q[k, action]
    return Appraisal(mean_q, track_q)


@compiled
def foresee(scatter: Scatter, stride: Stride, values: ScatterValues) -> tuple[Scatter, Appraisal]:
    """Predict and appraise."""
    after = predict(scatter, stride)
    return after, appraise(after, values)


@compiled
def losses(
    scatter: Scatter, values: ScatterValues, appraisal: Appraisal, others_q: Array
) -> Losses:
    """Return what not knowing the objects costs."""
    p_real, total = scatter.tracks.p_real, others_q + appraisal.mean_q
    of_tracks = np.empty(len(p_real))
    for i in range(len(p_real)):
        of_tracks[i] = loss.gaussian_loss(appraisal.track_q[i].T, p_real[i], total)
    of_cells = loss.poisson_loss(values.cell_q, scatter.unseen.ravel() * values.per_cell, total)
    return Losses(of_tracks, of_cells, of_tracks.sum() + of_cells.sum())


@compiled
def variance_m2(scatter: Scatter, values: ScatterValues) -> float:
    """Return the mean variance of an object's x or y. An unseen one counts as 1 m²."""
    _, p_real, _, covariances_m2 = scatter.tracks
    of_tracks = (p_real * (covariances_m2[:, 0, 0] + covariances_m2[:, 1, 1])).sum() / 2
    unknown = values.per_cell * loss.weighted_sum(_IN_SIGHT, scatter.unseen.ravel())[0]
    return float((of_tracks + unknown) / max(p_real.sum() + unknown, 1.0))


@compiled
def prospect(
    scatter: Scatter, values: ScatterValues, appraisal: Appraisal, lost: Losses
) -> Prospect:
    """Return the actions' values, and what the doubt about them is and costs."""
    covariances = np.zeros((2, len(appraisal.mean_q), len(appraisal.mean_q)))
    for i, p_real in enumerate(scatter.tracks.p_real):
        covariances[0] += loss.gaussian_covariance(appraisal.track_q[i].T, p_real)
    covariances[1] = values.per_cell * loss.weighted_squares(values.cell_q, scatter.unseen.ravel())
    totals = np.array((lost.of_tracks.sum(), lost.of_cells.sum()))
    return Prospect(1.0, variance_m2(scatter, values), appraisal.mean_q, covariances, totals)
