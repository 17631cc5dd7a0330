"""Raising the importance of the objects that someone will probably need next."""

from typing import TYPE_CHECKING

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import BehaviourSettings, Stakes
from taskgaze.behaviours.weighted import WeightedStakes
from taskgaze.records import Observation, TaskState
from taskgaze.tasks.settings import ANTICIPATION, TaskModelSettings

if TYPE_CHECKING:
    from taskgaze.tasks.model import TaskModel

_NEEDED_FOR_S = 3.0


class Anticipation:
    """Holds the latest task state: the observation's own, or else one inferred from evidence."""

    def __init__(self, settings: TaskModelSettings | None) -> None:
        self._settings = settings
        self._gain = settings.anticipation if settings else ANTICIPATION
        self._model: TaskModel | None = None  # never built if a node supplies the state
        self._state = TaskState(stamp_s=0.0)

    @property
    def recognised_step(self) -> str:
        """The likeliest step; empty until one is reported."""
        return self._state.step

    def update(self, seen: Observation) -> None:
        """Take in the observation's task state or evidence."""
        if seen.task_state:
            self._state = seen.task_state
        elif seen.task_evidence and self._settings:
            self._model = self._model or self._settings.build()
            self._state = self._model.step(seen.task_evidence)

    def weigh(self, stakes: Stakes, name: str, settings: BehaviourSettings) -> Stakes:
        """Raise each thing's loss, by gain × the chance that it is about to be needed.

        An object is matched by the thing's name, or else by its behaviour's name or label.
        """
        needed = self._state.next_objects
        if not (needed and self._gain):
            return stakes
        of_all = max(needed.get(name, 0.0), needed.get(getattr(settings, "label", ""), 0.0))
        chances = [needed.get(thing, of_all) for thing in stakes.names]
        return _Anticipated(stakes, self._gain * np.array(chances)) if any(chances) else stakes


class _Anticipated(WeightedStakes):
    """Adds to each thing's loss its importance times the loss that it would soon grow to.

    A plain weight would not hold the eye there, since what has just been seen loses nothing yet.
    """

    def loss_per_s(self, ahead_s: Array) -> Array:
        return self.plain.loss_per_s(ahead_s) + super().loss_per_s(ahead_s + _NEEDED_FOR_S)

    def after_look(self, view_rad: Array, ahead_s: float) -> Stakes:
        return _Anticipated(self.plain.after_look(view_rad, ahead_s), self.importance)
