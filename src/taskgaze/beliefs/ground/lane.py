"""A Kalman filter for the walker's place on a pavement that may bend.

The state is the offset to the left of the centre line (m), the heading to the left of its
direction (rad), and its curvature to the left (1/m).
"""

from math import cos, exp, hypot, inf, pi, sin
from typing import NamedTuple

import numpy as np

from taskgaze.arrays import Array
from taskgaze.beliefs import kalman
from taskgaze.beliefs.ground.stride import Stride
from taskgaze.jit import compiled

BEND_LENGTH_M = 10.0  # curvature is a Gauss–Markov process that forgets over this distance


class Lane(NamedTuple):
    """A Gaussian over the state."""

    mean: Array
    covariance: Array


@compiled
def walk_on(offset_m: float, heading_rad: float, stride: Stride) -> tuple[float, float, float]:
    """Return the offset, the heading and the distance gained, on a straight pavement."""
    heading_rad = (heading_rad + stride.turn_rad + pi) % (2 * pi) - pi
    c, s = cos(heading_rad), sin(heading_rad)
    across_m = s * stride.forward_m + c * stride.left_m
    return offset_m + across_m, heading_rad, c * stride.forward_m - s * stride.left_m


@compiled
def predict(lane: Lane, stride: Stride, bend_per_m: float) -> Lane:
    """Carry the belief through a stride; `bend_per_m` is the curvature's standard deviation."""
    offset_m, heading_rad, along_m = walk_on(lane.mean[0], lane.mean[1], stride)
    kept = exp(-hypot(stride.forward_m, stride.left_m) / BEND_LENGTH_M)
    bending = np.array((-along_m * along_m / 2, -along_m, kept))
    jacobian = np.array(((1.0, along_m, bending[0]), (0.0, 1.0, bending[1]), (0.0, 0.0, kept)))
    noise = stride.heading_variance_rad2 * np.outer(jacobian[:, 1], jacobian[:, 1])
    noise[0, 0] += stride.position_variance_m2
    noise[2, 2] += bend_per_m**2 * (1 - kept * kept)
    mean = np.array((offset_m, heading_rad, 0.0)) + bending * lane.mean[2]
    return Lane(mean, kalman.propagate(lane.covariance, jacobian, noise))


@compiled
def see_edge(lane: Lane, edge: Array, noise: Array, half_width_m: float) -> Lane:
    """Take in a piece of edge: x, y, and the direction that has the pavement on its left.

    The edge's tangent gives the offset and heading that would hold with no bend. Those are
    linear in the state, so the update is exact however wrong the belief was.
    """
    x, y, direction_rad = edge[0], edge[1], edge[2]
    on_the_right = cos(direction_rad + lane.mean[1]) > 0
    heading_rad = -direction_rad if on_the_right else pi - direction_rad
    c, s = cos(heading_rad), sin(heading_rad)
    along_m = c * x - s * y
    offset_m = (-half_width_m if on_the_right else half_width_m) - (s * x + c * y)
    jacobian = np.array(((1.0, 0.0, along_m * along_m / 2), (0.0, 1.0, -along_m)))
    innovation = np.array((offset_m, heading_rad)) - (jacobian * lane.mean).sum(axis=1)
    innovation[1] = (innovation[1] + pi) % (2 * pi) - pi
    from_edge = np.array(((-s, -c, along_m), (0.0, 0.0, -1.0)))
    implied = kalman.propagate(noise, from_edge, np.zeros((2, 2)))
    mean, covariance = kalman.update(lane.mean, lane.covariance, innovation, jacobian, implied)
    return Lane(mean, covariance)


@compiled
def see_ground(lane: Lane, x_m: float, y_m: float, paved: bool, half_width_m: float) -> Lane:
    """Take in that a point is paved, or is not: all that a look which misses the edge can tell."""
    c, s = cos(lane.mean[1]), sin(lane.mean[1])
    along_m = c * x_m - s * y_m
    jacobian = np.array((1.0, along_m, -along_m * along_m / 2))
    across_m = lane.mean[0] + s * x_m + c * y_m + jacobian[2] * lane.mean[2]
    low, high = -half_width_m, half_width_m
    if not paved:
        low, high = (high, inf) if across_m > 0 else (-inf, low)
    mean, covariance = kalman.truncate(
        lane.mean, lane.covariance, jacobian, low - across_m, high - across_m
    )
    return Lane(mean, covariance)


@compiled
def point_at(lane: Lane, along_m: float, across_m: float) -> tuple[float, float]:
    """Return where a place on the pavement, ahead of the walker, is believed to lie."""
    offset_m, heading_rad, curvature = lane.mean[0], lane.mean[1], lane.mean[2]
    c, s = cos(heading_rad), sin(heading_rad)
    along_m *= 1 if c > 0 else -1
    left_m = across_m + curvature * along_m * along_m / 2 - offset_m
    return c * along_m + s * left_m, c * left_m - s * along_m
