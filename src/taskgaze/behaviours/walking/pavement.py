"""Stay on the pavement."""

from dataclasses import dataclass
from functools import cached_property
from math import atan2, cos, hypot, pi, sin, sqrt

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import Prospect
from taskgaze.behaviours.walking.ground_track import ground_track
from taskgaze.behaviours.walking.loss import expected_values, gaussian_covariance, gaussian_loss
from taskgaze.behaviours.walking.rules import HALF_WIDTH_M, STEP_S, WalkRules
from taskgaze.behaviours.walking.steering import Steering, SteeringSettings
from taskgaze.behaviours.walking.values import ValueTable, look_up
from taskgaze.beliefs.ground import lane as lanes
from taskgaze.beliefs.ground.lane import Lane
from taskgaze.beliefs.ground.stride import Stride
from taskgaze.beliefs.quadrature import spread_points
from taskgaze.geometry.view import View
from taskgaze.jit import compiled
from taskgaze.records import Matrix, Observation, Track
from taskgaze.robot import Context

_LOOK_AHEAD_M = 2.5  # a narrow eye takes in about 2 m of edge from here
_SIDEWAYS = np.array([1.0, _LOOK_AHEAD_M, -(_LOOK_AHEAD_M**2) / 2])  # how the state moves it
_SIDEWAYS_SQUARED = np.outer(_SIDEWAYS, _SIDEWAYS)
START_SD = (0.3, 0.1)  # it sets off near the middle, facing roughly along
_TYPICAL_NOISE = np.diag([0.05, 0.05, 0.04]) ** 2


class Pavement(Steering[Lane, Array]):
    """Keeps its offset and heading on the pavement, and fixates the edge that it is nearing.

    It reads `pavement` measurements (x, y and direction of a piece of edge), and otherwise
    `paved` and `unpaved` ones (x and y).
    """

    label = "pavement"

    def __init__(self, settings: SteeringSettings, context: Context) -> None:
        sd = [*START_SD, WalkRules.of(context).bend_per_m]
        super().__init__(settings, context, Lane(np.zeros(3), np.diag(sd) ** 2))

    def predict(self, belief: Lane, stride: Stride) -> Lane:
        return lanes.predict(belief, stride, self.rules.bend_per_m)

    def correct(self, belief: Lane, seen: Observation, view: View) -> Lane:
        for edge in seen.measurements[self.label]:
            value, noise = np.array(edge.value, float), np.array(edge.covariance, float)
            belief = lanes.see_edge(belief, value, noise, HALF_WIDTH_M)
        for label in ("paved", "unpaved"):
            for point in seen.measurements.get(label, ()):
                x_m, y_m = point.value
                belief = lanes.see_ground(belief, x_m, y_m, label == "paved", HALF_WIDTH_M)
        return belief

    def values(self, belief: Lane) -> Array:
        return self.appraise(belief)

    def stakes(self, others_q: Array | None) -> "EdgeStakes":
        rest = np.zeros(len(self.actions)) if others_q is None else others_q
        return EdgeStakes(self, self.foreseen, rest)

    def tracks(self) -> list[Track]:
        place_m, covariance_m2 = _edge_as_gaussian(self.belief)
        drop_m = self.context.head.height_m
        return [ground_track(self.label, "edge", place_m, covariance_m2, drop_m)]

    def _appraise(self, belief: Lane) -> Array:
        return lane_values(belief, self.table)

    def _predict_and_appraise(self, belief: Lane, stride: Stride) -> tuple[Lane, Array]:
        return _foresee(belief, stride, self.rules.bend_per_m, self.table)


@compiled
def _edge_ahead(lane: Lane) -> tuple[float, float, float]:
    """Return the piece of edge that lies nearest to straight ahead, as a routine gives it."""
    heading_rad = lane.mean[1]
    right = *lanes.point_at(lane, _LOOK_AHEAD_M, -HALF_WIDTH_M), -heading_rad
    left = *lanes.point_at(lane, _LOOK_AHEAD_M, HALF_WIDTH_M), pi - heading_rad
    return right if abs(right[1]) <= abs(left[1]) else left


@compiled
def _edge_variance_m2(lane: Lane) -> float:
    return float((lane.covariance * _SIDEWAYS_SQUARED).sum())


@compiled
def _edge_as_gaussian(lane: Lane) -> tuple[tuple[float, float], Matrix]:
    x_m, y_m, direction_rad = _edge_ahead(lane)
    c, s, across_m2 = cos(direction_rad), sin(direction_rad), _edge_variance_m2(lane)
    xy_m2 = -c * s * across_m2
    return (x_m, y_m), ((s * s * across_m2, xy_m2), (xy_m2, c * c * across_m2))


@compiled
def lane_values(lane: Lane, table: ValueTable) -> Array:
    """Return each action's expected value."""
    return expected_values(_values_at_points(lane, table))


@compiled
def _foresee(
    lane: Lane, stride: Stride, bend_per_m: float, table: ValueTable
) -> tuple[Lane, Array]:
    after = lanes.predict(lane, stride, bend_per_m)
    return after, lane_values(after, table)


@compiled
def lane_loss(lane: Lane, table: ValueTable, others_q: Array) -> float:
    """Return equation 2, for one step."""
    q = _values_at_points(lane, table)
    return gaussian_loss(q, 1.0, others_q + expected_values(q))


@compiled
def lane_prospect(lane: Lane, table: ValueTable, others_q: Array) -> Prospect:
    """Return the actions' values, and what the doubt about them is and costs."""
    q = _values_at_points(lane, table)
    mean_q, covariances = expected_values(q), np.zeros((2, len(others_q), len(others_q)))
    covariances[0] += gaussian_covariance(q, 1.0)
    losses = np.array((gaussian_loss(q, 1.0, others_q + mean_q), 0.0))
    return Prospect(1.0, _edge_variance_m2(lane), mean_q, covariances, losses)


@compiled
def _values_at_points(lane: Lane, table: ValueTable) -> Array:
    states = spread_points(lane.mean, lane.covariance)
    for k in range(len(states)):
        states[k, 1] = (states[k, 1] + pi) % (2 * pi) - pi
    return look_up(table, states)


@dataclass
class EdgeStakes:
    """One thing is at stake: the edge."""

    behaviour: Pavement
    lane: Lane
    others_q: Array
    names = ("the pavement's edge",)

    @property
    def variance_m2(self) -> float:
        """The variance of the edge's place."""
        return _edge_variance_m2(self.lane)

    @property
    def prospect(self) -> Prospect:
        """The values of the next actions."""
        return lane_prospect(self.lane, self.behaviour.table, self.others_q)

    @cached_property
    def bid_per_s(self) -> float:
        """The loss now."""
        return lane_loss(self.lane, self.behaviour.table, self.others_q) / STEP_S

    def aims_rad(self, ahead_s: float) -> Array:
        x_m, y_m, _ = _edge_ahead(self.behaviour.later(self.lane, ahead_s))
        drop_m = self.behaviour.context.head.height_m
        return np.array([[atan2(y_m, x_m), -atan2(drop_m, hypot(x_m, y_m))]])

    def loss_per_s(self, ahead_s: Array) -> Array:
        lanes_then = [self.behaviour.later(self.lane, each) for each in ahead_s.tolist()]
        table = self.behaviour.table
        return np.array([[lane_loss(lane, table, self.others_q) / STEP_S] for lane in lanes_then])

    def p_seen(self, views_rad: Array, ahead_s: float) -> Array:
        lane = self.behaviour.later(self.lane, ahead_s)
        sd_rad = np.array([sqrt(_edge_variance_m2(lane)) / _LOOK_AHEAD_M, 0.0]) + 1e-3
        return self.behaviour.context.camera.lens.p_in_view(
            views_rad, self.aims_rad(ahead_s), sd_rad
        )

    def after_look(self, view_rad: Array, ahead_s: float) -> "EdgeStakes":
        lane = self.behaviour.later(self.lane, ahead_s)
        seen = lanes.see_edge(lane, np.array(_edge_ahead(lane)), _TYPICAL_NOISE, HALF_WIDTH_M)
        p_seen = self.p_seen(view_rad[None], ahead_s).item()
        covariance = p_seen * seen.covariance + (1 - p_seen) * lane.covariance
        return EdgeStakes(self.behaviour, Lane(lane.mean, covariance), self.others_q)
