"""What the three walking behaviours have in common: values, odometry and looking a step ahead."""

from abc import ABC, abstractmethod
from math import dist
from typing import ClassVar, Generic, TypeVar

from pydantic import Field

from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import BehaviourSettings
from taskgaze.behaviours.walking.learning import DISCOUNT, values_for
from taskgaze.behaviours.walking.rules import ACTIONS, LEGS, STEP_S, TURNS_RAD, WalkRules
from taskgaze.behaviours.walking.values import load_table
from taskgaze.beliefs.ground.stride import Stride
from taskgaze.geometry.view import View
from taskgaze.records import Observation, Odometry
from taskgaze.robot import Context
from taskgaze.settings import RelativePath

Belief = TypeVar("Belief")
Appraisal = TypeVar("Appraisal")

_ROUNDING = 1e-9


class SteeringSettings(BehaviourSettings):
    """Where a steering behaviour's Q-function comes from."""

    discount: float = Field(DISCOUNT, gt=0, le=0.99, description="Of reward, a step.")
    values: RelativePath | None = Field(
        None, description="A file from `taskgaze train`. By default, values for the world's noise."
    )


class Steering(ABC, Generic[Belief, Appraisal]):
    """A behaviour that shares the legs. Its belief is an immutable value, in the base's frame."""

    Settings: ClassVar[type[SteeringSettings]] = SteeringSettings
    label: ClassVar[str]
    actuator, actions = LEGS, ACTIONS

    def __init__(self, settings: SteeringSettings, context: Context, belief: Belief) -> None:
        self.context = context
        self.rules = rules = WalkRules.of(context)
        noise = rules.heading_noise_rad, rules.position_noise_m
        self.table = (
            load_table(settings.values, self.label)
            if settings.values
            else values_for(self.label, *noise, settings.discount)
        )
        self.belief = self.foreseen = belief
        self._strides = [rules.stride(turn_rad) for turn_rad in TURNS_RAD]
        self._odometry: Odometry | None = None
        self._meant: Stride | None = None
        self._appraised: tuple[Belief, Appraisal] | None = None

    @abstractmethod
    def predict(self, belief: Belief, stride: Stride) -> Belief:
        """Carry a belief through a movement."""

    @abstractmethod
    def correct(self, belief: Belief, seen: Observation, view: View) -> Belief:
        """Take in a frame that this behaviour's routine examined."""

    @abstractmethod
    def values(self, belief: Belief) -> Array:
        """Return each action's expected value."""

    @abstractmethod
    def _appraise(self, belief: Belief) -> Appraisal: ...

    @abstractmethod
    def _predict_and_appraise(self, belief: Belief, stride: Stride) -> tuple[Belief, Appraisal]:
        """Do both in one call into compiled code, since the call costs as much as either."""

    def appraise(self, belief: Belief) -> Appraisal:
        """Read the Q-function under a belief. The steering and the bid ask about the same one."""
        if self._appraised is None or self._appraised[0] is not belief:
            self._appraised = belief, self._appraise(belief)
        return self._appraised[1]

    def update(self, seen: Observation, view: View) -> None:
        if self._odometry is not None:
            stride = self.rules.stride_between(self._odometry, view.odometry)
            as_meant = self._meant is not None and dist(stride, self._meant) < _ROUNDING
            self.belief = self.foreseen if as_meant else self.predict(self.belief, stride)
        self._odometry = view.odometry
        if self.label in seen.measurements:
            self.belief = self.correct(self.belief, seen, view)
        self.foreseen, self._meant = self.belief, None

    def expected_q(self) -> Array:
        return self.values(self.belief)

    def foresee(self, action: int) -> Array:
        self._meant = self._strides[action]
        self._appraised = self._predict_and_appraise(self.belief, self._meant)
        self.foreseen = self._appraised[0]
        return self.values(self.foreseen)

    def later(self, belief: Belief, ahead_s: float) -> Belief:
        """Return the belief after walking straight on for a while without a look."""
        for _ in range(round(ahead_s / STEP_S)):
            belief = self.predict(belief, self._strides[0])
        return belief
