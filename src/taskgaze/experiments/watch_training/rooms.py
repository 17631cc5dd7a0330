"""The settings that the sweeping policy is trained on: a broad family, or one robot file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import exp, log, radians

import numpy as np

from taskgaze.arbiters.lookahead import profile
from taskgaze.arrays import Array
from taskgaze.behaviours import BEHAVIOURS
from taskgaze.behaviours.watching.explore import Explore, waiting_s
from taskgaze.behaviours.watching.track import TrackObjects
from taskgaze.beliefs import wander
from taskgaze.beliefs.cloud import shocks
from taskgaze.beliefs.coverage import Coverage
from taskgaze.beliefs.target import Indices
from taskgaze.beliefs.tracker import field_of
from taskgaze.errors import InputError
from taskgaze.experiments.watch_training import simulator
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.reach import Reach
from taskgaze.scenario import Scenario

_MEAN_EPISODE_CROSSINGS = 25


@dataclass(frozen=True)
class Setting:
    """One episode's robot, and its targets as (importance, tolerance_rad, speed_rad_s)."""

    reach: Reach
    speed_rad_s: float
    period_s: float
    delay_s: float
    targets: Sequence[tuple[float, float, float]]
    explore_per_s: float


Family = Callable[[np.random.Generator], Setting]


def _between(rng: np.random.Generator, low: float, high: float) -> float:
    return exp(rng.uniform(log(low), log(high)))


def any_robot(rng: np.random.Generator) -> Setting:
    """Draw from the family that the shipped policy was fitted on."""
    pan_rad, up_rad = radians(rng.uniform(50, 175)), radians(rng.uniform(10, 45))
    tilt_limits_rad = (0.0, 0.0) if rng.random() < 0.5 else (-0.7 * up_rad, up_rad)
    lens = Lens(640, 480, radians(_between(rng, 28, 100)))
    count = round(_between(rng, 1.6, 14))
    tolerance_rad, speed_rad_s = radians(_between(rng, 3, 14)), radians(_between(rng, 3, 20))
    variety = rng.choice([0.0, 1.0])
    targets = np.exp(variety * rng.normal(0, (0.8, 0.2, 0.6), (count, 3)))
    return Setting(
        Reach(lens, ((-pan_rad, pan_rad), tilt_limits_rad)),
        speed_rad_s=radians(_between(rng, 30, 400)),
        period_s=1 / _between(rng, 8, 30),
        delay_s=rng.uniform(0.0, 0.2),
        targets=(targets * (1.0, tolerance_rad, speed_rad_s)).tolist(),
        explore_per_s=_between(rng, 0.03, 0.25) if rng.random() < 0.4 else 0.0,
    )


def robot_of(scenario: Scenario) -> Family:
    """Return the family of one file: its robot, and its `track` and `explore` behaviours."""
    every = [
        BEHAVIOURS.configure(choice, f"behaviours.{index}").settings
        for index, choice in enumerate(scenario.behaviours)
    ]
    tracks = [each for each in every if isinstance(each, TrackObjects.Settings) and each.importance]
    explores = [each for each in every if isinstance(each, Explore.Settings)]
    camera, head = scenario.camera, scenario.head
    if not tracks or np.ptp(head.pan_limits_deg) == 0:
        raise InputError("The watching policy needs a track behaviour and a head that pans.")

    def draw(rng: np.random.Generator) -> Setting:
        targets = [
            (each.importance, radians(each.tolerance_deg), radians(max(each.speed_deg_s, 0.01)))
            for each in tracks
            for _ in range(each.count or round(_between(rng, 1, 10)))
        ]
        return Setting(
            Reach(camera.lens, head.limits_rad),
            head.max_speed_rad_s,
            1 / camera.rate_hz,
            camera.delay_s + head.max_speed_rad_s / head.max_acceleration_rad_s2 / 2,
            rng.permutation(targets)[: simulator.MAX_TARGETS].tolist(),
            sum(each.importance * each.arrivals_per_min / 60 for each in explores),
        )

    return draw


class Rooms:
    """A batch of simulated rooms, each of which starts afresh now and then.

    Attributes:
        crossings: The length of a step in each room, in crossings of the head's reach.
    """

    def __init__(self, family: Family, count: int, rng: np.random.Generator) -> None:
        self._family, self._rng = family, rng
        self._rooms = np.zeros(count, simulator.ROOM)
        self._bodies = np.zeros((count, simulator.MAX_TARGETS), simulator.BODY)
        self._beliefs = np.zeros((count, simulator.MAX_TARGETS), simulator.BELIEF)
        self._noise = shocks(rng, 4096, simulator.SAMPLES)
        self.crossings = np.zeros(count)
        for index in range(count):
            self._furnish(index)

    def step(self, actions: Indices) -> tuple[Array, Array]:
        """Act in each room; return the next features and the costs."""
        return simulator.step(
            self._rooms, self._bodies, self._beliefs, actions, self._noise, self._rng
        )

    def renew(self, steps: int) -> None:
        """End the episodes that are due, given the steps taken since the last call."""
        chances = steps * self.crossings / _MEAN_EPISODE_CROSSINGS
        for index in np.flatnonzero(self._rng.random(len(chances)) < chances):
            self._furnish(int(index))

    def _furnish(self, index: int) -> None:
        setting, room, rng = self._family(self._rng), self._rooms[index], self._rng
        rig, cells = profile.rig_of(setting.reach, setting.speed_rad_s), Coverage(setting.reach)
        crossing_s = rig[profile.CROSSING_S]
        shortest_s = crossing_s / profile.DECISIONS_A_CROSSING
        period_s = setting.period_s * np.ceil(shortest_s / setting.period_s)
        pose_rad = (
            rng.uniform(*setting.reach.limits_rad[0]),
            rig[profile.TILT_LOW] / 2 + rig[profile.TILT_HIGH] / 2,
        )
        room["rig"], room["field"], room["commands"] = rig, field_of(setting.reach), pose_rad
        room["motion"] = *pose_rad, pose_rad[1], rng.choice([-1, 1]), 0.0, 0.0, period_s
        room["cells"] = count = len(cells.prior)
        room["cells_rad"][:count], room["prior"][:count] = cells.aims_rad, cells.prior
        room["unseen_s"][:count] = cells.unseen_s
        room["delay_steps"] = min(setting.delay_s / period_s, simulator.MAX_DELAY_STEPS)
        room["detects"], room["explore_per_s"] = rng.uniform(0.8, 1.0), setting.explore_per_s
        room["targets"] = len(setting.targets)
        usual_loss = self._populate(index, setting, crossing_s / 2)
        room["usual_loss"] = usual_loss + setting.explore_per_s * waiting_s(crossing_s)
        self.crossings[index] = period_s / crossing_s

    def _populate(self, index: int, setting: Setting, usual_gap_s: float) -> float:
        """Place the targets; return roughly what they would lose a second under a patrol."""
        rng, field = self._rng, field_of(setting.reach)
        low_rad, high_rad = setting.reach.limits_rad[1]
        half_pan_rad = np.ptp(setting.reach.limits_rad[0]) / 2 * min(rng.uniform(0.5, 1.3), 1.05)
        half_tilt_rad = rng.choice([0.05, 0.3, 0.8]) * field[3]
        level_rad = np.clip(0.0, low_rad, high_rad)
        tilts_rad = np.clip(
            [level_rad - half_tilt_rad, level_rad + half_tilt_rad],
            field[2] - 0.8 * field[3],
            field[2] + 0.8 * field[3],
        )
        bounds_rad = np.array([field[0] + np.array([-half_pan_rad, half_pan_rad]), tilts_rad])
        shares = np.array([1.0, rng.choice([0.06, 0.25])])
        memory_s, noise_rad = _between(rng, 1, 7), radians(_between(rng, 0.1, 0.8))
        pauses, usual_loss = rng.random() < 0.3, 0.0
        self._beliefs[index]["hits"], self._beliefs[index]["astray"] = 0, 1.0
        for body, (importance, tolerance_rad, speed_rad_s) in zip(
            self._bodies[index], setting.targets, strict=False
        ):
            body["importance"], body["tolerance_rad"] = importance, tolerance_rad
            body["bounds"], body["pauses"], body["paused"] = bounds_rad, pauses, 0.0
            body["models"][:, 0] = [(share * speed_rad_s, memory_s, noise_rad) for share in shares]
            body["place"][:, 0] = rng.uniform(*bounds_rad.T)
            body["place"][:, 1] = rng.normal(0, shares * speed_rad_s)
            spread_rad2 = wander.spread(body["models"][0, 0], usual_gap_s)[2]
            usual_loss += importance * (0.04 + wander.p_beyond(tolerance_rad, spread_rad2, 1e-9))
        return usual_loss
