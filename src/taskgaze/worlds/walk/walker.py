"""The true state of one walk, and the rules that move and reward it."""

from cmath import rect
from math import inf, sqrt
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array
from taskgaze.behaviours.walking import rules
from taskgaze.behaviours.walking.rules import WalkRules
from taskgaze.geometry.angles import wrap
from taskgaze.jit import compiled
from taskgaze.records import Odometry
from taskgaze.worlds.walk.street import Places, Street

_ODOMETRY_DIGITS = 12  # so that a yaw survives the trip through a ROS quaternion unchanged

_Where = TypeVar("_Where", complex, Places)


class Pose(NamedTuple):
    """Where the walker truly is, on the ground and on the pavement."""

    place: complex
    yaw_rad: float
    along_m: float
    across_m: float

    def to_base(self, places: _Where) -> _Where:
        """Return places in the walker's own frame."""
        return (places - self.place) * rect(1, -self.yaw_rad)

    def from_base(self, places: Places) -> Places:
        """Return places that were given in the walker's own frame."""
        return self.place + places * rect(1, self.yaw_rad)


class Walker:
    """Takes steps that stray from what was meant, while its odometry counts only what was meant."""

    def __init__(
        self, street: Street, walk: WalkRules, steps: int, rng: np.random.Generator
    ) -> None:
        self.street = street
        self.path = [Pose(0j, 0.0, 0.0, 0.0)]
        self.odometry = Odometry()
        self.picked_at_step = np.full(len(street.litter), inf)
        self.collisions: list[int] = []
        self.steps_off_pavement = 0
        # Drawn in advance, so that every arbiter stumbles alike.
        sd = walk.heading_noise_rad, walk.position_noise_m, walk.position_noise_m
        self._errors = (rng.standard_normal((steps, 3)) * sd).tolist()

    @property
    def steps(self) -> int:
        """How many steps have been taken."""
        return len(self.path) - 1

    def litter_left(self, step: int) -> Places:
        """Return the litter that was still lying after that many steps."""
        return self.street.litter[self.picked_at_step > step]

    def step(self, forward_m: float, turn_rad: float) -> float:
        """Turn, then walk, and return the reward."""
        before, odometry = self.path[-1], self.odometry
        turn_error, *drift_m = self._errors[self.steps]
        straying = sqrt(abs(forward_m) / rules.STEP_M)
        yaw_rad = before.yaw_rad + turn_rad + straying * turn_error
        place = before.place + (forward_m + straying * complex(*drift_m)) * rect(1, yaw_rad)
        self.path.append(Pose(place, yaw_rad, *self.street.locate(place, before.along_m)))

        meant_rad = round(wrap(odometry.yaw_rad + turn_rad), _ODOMETRY_DIGITS)
        meant = complex(odometry.x_m, odometry.y_m) + rect(forward_m, meant_rad)
        self.odometry = Odometry(meant.real, meant.imag, meant_rad)
        return self._reward(self.path[-1])

    def _reward(self, pose: Pose) -> float:
        picked = _pick_up(self.street.litter, pose.place, self.picked_at_step, self.steps)
        reward = picked * rules.LITTER_REWARD
        if _collides(self.street.obstacles, pose.place):
            self.collisions.append(self.steps)
        else:
            reward += rules.CLEAR_REWARD
        if abs(pose.across_m) <= rules.HALF_WIDTH_M and 0 <= pose.along_m <= self.street.length_m:
            return reward + rules.PAVEMENT_REWARD
        self.steps_off_pavement += 1
        return reward


@compiled
def _pick_up(litter: Places, place: complex, picked_at_step: Array, step: int) -> int:
    """Note the step for each piece that still lies within reach, and return how many do."""
    reached = _within(litter, place, rules.REACH_M) & (picked_at_step == inf)
    picked_at_step[reached] = step
    return int(reached.sum())


@compiled
def _collides(obstacles: Places, place: complex) -> bool:
    return bool(_within(obstacles, place, rules.COLLISION_M).any())


@compiled
def _within(places: Places, place: complex, radius_m: float) -> NDArray[np.bool_]:
    return (places.real - place.real) ** 2 + (places.imag - place.imag) ** 2 < radius_m**2
