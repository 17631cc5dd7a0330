"""What both walking worlds share: everything but how the walker senses and is filmed."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from math import cos, pi

import numpy as np
from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.behaviours.walking.rules import HALF_WIDTH_M, LEGS, STEP_M, STEP_S, WalkRules
from taskgaze.records import Gaze, Measurement, Observation
from taskgaze.robot import Context
from taskgaze.routines import Frame
from taskgaze.routines.ground import SIGHT_M
from taskgaze.worlds.protocols import Chart, Command, Mode, Step
from taskgaze.worlds.walk.sight import EDGE_AHEAD_M, EDGE_SD, NEAR_SD_M, SD_PER_M
from taskgaze.worlds.walk.street import Street
from taskgaze.worlds.walk.walker import Walker

LABELS = ("pavement", "obstacles", "litter")
_SPARE_M = 1.0  # 100 steps cover 39 m of a 40 m pavement
_START_TILT_RAD = -0.5
_EDGE_NOISE = np.diag(EDGE_SD**2).tolist()
_EXACT = (np.eye(3) * 1e-8).tolist()


class WalkSettings(WalkRules):
    """The `world` section of both walks."""

    steps: int = Field(100, ge=1, le=10_000, description="The pavement is as long as they need.")
    blocked_share: float = Field(0.0, ge=0, le=1, description="Of looks that bring in nothing.")


class Walk(ABC):
    """A pavement with litter to collect and obstacles to avoid."""

    Settings = WalkSettings
    period_s = STEP_S
    offers_every_look = True

    def __init__(self, settings: WalkSettings, context: Context, mode: Mode) -> None:
        self.context, self.mode, self.max_steps = context, mode, settings.steps
        street = Street.lay_out(settings, settings.steps * STEP_M + _SPARE_M, context.rng)
        self.walker = Walker(self.furnish(street), settings, settings.steps, context.rng)
        self._blocked = context.rng.random(settings.steps + 1) < settings.blocked_share
        self.head_rad = context.head.clamp(0.0, _START_TILT_RAD)
        self.gaze: Gaze | None = None

    def furnish(self, street: Street) -> Street:
        """Return the street as this kind of walk has it."""
        return street

    @abstractmethod
    def look(self) -> Frame | Observation:
        """Return what an unblocked look brings in."""

    @abstractmethod
    def film(self) -> Sequence[Image]:
        """Return views of the last step from outside."""

    @property
    def done(self) -> bool:
        return self.walker.steps >= self.max_steps

    def sense(self) -> Frame | Observation:
        if self.mode.reveals_truth:
            return self.observation({label: self._exact(label) for label in LABELS}, all_round=True)
        if self._blocked[self.walker.steps]:
            return self.observation({})
        return self.every_look() if self.mode.every_look and self.gaze else self.look()

    def every_look(self) -> Observation:
        """Return the floor's look: everything within sight, with the paper's noise."""
        seen = {label: self.measure(label, behind_too=True) for label in LABELS}
        return self.observation(seen, all_round=True)

    def advance(self, command: Command) -> float:
        self.gaze, self.head_rad = command.gaze, (command.pan_rad, command.tilt_rad)
        legs = command.gaze.actions.get(LEGS)
        speed_m_s, turn_rad_s = legs.values if legs else (0.0, 0.0)
        return self.walker.step(speed_m_s * STEP_S, turn_rad_s * STEP_S)

    def totals(self) -> Mapping[str, float]:
        return {
            "litter_collected": int(np.isfinite(self.walker.picked_at_step).sum()),
            "steps_in_collision": len(self.walker.collisions),
            "steps_off_pavement": self.walker.steps_off_pavement,
        }

    def charts(self, steps: Sequence[Step]) -> Sequence[Chart]:
        from taskgaze.worlds.walk.charts import walk_charts  # only a report needs these

        return walk_charts(self.walker, [step.gaze for step in steps])

    def close(self) -> None:  # noqa: B027 (only a rendered walk holds anything)
        pass

    def observation(
        self, measurements: Mapping[str, Sequence[Measurement]], *, all_round: bool = False
    ) -> Observation:
        """Return the measurements with the time, the head's pose and the odometry."""
        return Observation(
            stamp_s=self.stamp_s,
            pan_rad=self.head_rad[0],
            tilt_rad=self.head_rad[1],
            measurements=measurements,
            odometry=self.walker.odometry,
            all_round=all_round,
        )

    @property
    def stamp_s(self) -> float:
        """The time, in whole nanoseconds as ROS carries it."""
        return round(self.walker.steps * STEP_S, 9)

    def true_items(self, label: str) -> list[complex]:
        """Return the litter or the obstacles within sight, in the walker's frame."""
        walker, pose = self.walker, self.walker.path[-1]
        lying = walker.litter_left(walker.steps) if label == "litter" else walker.street.obstacles
        return [pose.to_base(each) for each in lying.tolist() if abs(each - pose.place) <= SIGHT_M]

    def true_edge(self, ahead_m: float) -> tuple[float, float, float]:
        """Return x, y and direction of the nearer edge, as the pavement routine would."""
        pose, street = self.walker.path[-1], self.walker.street
        forwards = cos(pose.yaw_rad - street.place(pose.along_m)[1]) > 0
        on_the_left = pose.across_m > 0
        place, direction_rad = street.place(
            pose.along_m + (ahead_m if forwards else -ahead_m),
            HALF_WIDTH_M if on_the_left else -HALF_WIDTH_M,
        )
        seen = pose.to_base(place)
        return seen.real, seen.imag, direction_rad + pi * on_the_left - pose.yaw_rad

    def measure(self, label: str, *, behind_too: bool = False) -> list[Measurement]:
        """Return one behaviour's things in the half-circle ahead, with the paper's noise."""
        if label == "pavement":
            return [self._measure_edge()]
        places = [place for place in self.true_items(label) if behind_too or place.real >= 0]
        errors = self.context.rng.standard_normal(2 * len(places)).view(complex).tolist()
        return [self._measure_item(*pair) for pair in zip(places, errors, strict=True)]

    def _measure_item(self, place: complex, error: complex) -> Measurement:
        seen = place + _sd_m(abs(place)) * error
        variance_m2 = _sd_m(abs(seen)) ** 2  # from the measured range: the true one stays hidden
        return Measurement((seen.real, seen.imag), ((variance_m2, 0.0), (0.0, variance_m2)))

    def _measure_edge(self) -> Measurement:
        seen = self.true_edge(EDGE_AHEAD_M) + EDGE_SD * self.context.rng.standard_normal(3)
        return Measurement(seen.tolist(), _EDGE_NOISE)

    def _exact(self, label: str) -> list[Measurement]:
        if label == "pavement":
            return [Measurement(self.true_edge(0.0), _EXACT)]
        exact = [row[:2] for row in _EXACT[:2]]
        return [Measurement((place.real, place.imag), exact) for place in self.true_items(label)]


def _sd_m(range_m: float) -> float:
    return NEAR_SD_M + SD_PER_M * range_m
