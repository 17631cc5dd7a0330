"""The values of objects scattered over the ground, and what not knowing them costs.

Each object adds its own Q-function, whether it is tracked or only expected on unseen ground.
"""

from typing import NamedTuple

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.walking.loss import expected_values, gaussian_loss, poisson_loss
from taskgaze.behaviours.walking.values import ValueTable, look_up
from taskgaze.beliefs.ground import tracks as ground_tracks
from taskgaze.beliefs.ground import unseen as unseen_ground
from taskgaze.beliefs.ground.stride import Stride
from taskgaze.beliefs.ground.tracks import GroundTracks
from taskgaze.beliefs.quadrature import spread_points
from taskgaze.jit import compiled


class Scatter(NamedTuple):
    """All that is believed of one kind of object."""

    tracks: GroundTracks
    unseen: Array


class ScatterValues(NamedTuple):
    """One object's Q-function, the same at each cell of unseen ground, and the objects a cell."""

    table: ValueTable
    cell_q: Array
    per_cell: float


@compiled
def predict(scatter: Scatter, stride: Stride) -> Scatter:
    """Carry the belief through a stride."""
    tracks = ground_tracks.predict(scatter.tracks, stride)
    return Scatter(tracks, unseen_ground.predict(scatter.unseen, stride))


@compiled
def expected_q(scatter: Scatter, values: ScatterValues) -> Array:
    """Return each action's expected value."""
    total = np.zeros(values.cell_q.shape[1])
    for cell, share in enumerate(scatter.unseen.flat):
        for action in range(len(total)):
            total[action] += share * values.per_cell * values.cell_q[cell, action]
    for i, p_real in enumerate(scatter.tracks.p_real):
        total += p_real * expected_values(_values_at_points(scatter.tracks, i, values.table))
    return total


@compiled
def losses(scatter: Scatter, values: ScatterValues, others_q: Array) -> tuple[Array, Array]:
    """Return equation 2, for one step, for each track and for each cell."""
    total = others_q + expected_q(scatter, values)
    of_tracks = np.empty(len(scatter.tracks.ids))
    for i, p_real in enumerate(scatter.tracks.p_real):
        q = _values_at_points(scatter.tracks, i, values.table)
        of_tracks[i] = gaussian_loss(q, p_real, total)
    return of_tracks, poisson_loss(values.cell_q, scatter.unseen.ravel() * values.per_cell, total)


@compiled
def _values_at_points(tracks: GroundTracks, i: int, table: ValueTable) -> Array:
    return look_up(table, spread_points(tracks.means_m[i], tracks.covariances_m2[i]))
