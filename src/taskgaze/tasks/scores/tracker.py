"""A fitted model, which names the step at each row of a classifier's scores."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np

from taskgaze.arrays import Array
from taskgaze.tasks.durations import Run
from taskgaze.tasks.graph import Task
from taskgaze.tasks.scores.calibration import Calibration
from taskgaze.tasks.scores.cues import Cues
from taskgaze.tasks.scores.habits import Habits, Opinion
from taskgaze.tasks.scores.softmax import log_chances
from taskgaze.tasks.storage import save_arrays, stored_arrays

KIND = "task model"


@dataclass(frozen=True)
class StepTracker:
    """Takes times and (rows, steps) scores, and gives each step's chance at each row.

    Attributes:
        habits: The order and the durations. Its `names` are the scores' columns.
        calibration: What a score is worth as evidence.
        trust: How much of an independent observation a row is.
        p_stray: The chance, as a step ends, of leaving the run that was being followed.
        online_weights: Of the cues that use only the past.
        smoothed_weights: Of those that use the whole recording.
    """

    habits: Habits
    calibration: Calibration
    trust: float
    p_stray: float
    online_weights: Array
    smoothed_weights: Array

    def follow(self) -> Callable[[Array, Array], Array]:
        """Start a recording; return the function that takes its rows, any number at a time."""
        cues = self._start()
        return lambda times_s, scores: _weigh(
            cues.online(times_s, self.calibration.evidence(scores)), self.online_weights
        )

    def smooth(self, times_s: Array, scores: Array) -> Array:
        """Return the chances given the whole of a recording."""
        cues = self._start().smoothed(times_s, self.calibration.evidence(scores))
        return _weigh(cues, self.smoothed_weights)

    def save(self, file: Path) -> None:
        """Write the model."""
        habits = self.habits
        arrays = {
            "names": habits.names,
            "steps": np.concatenate([run.steps for run in habits.runs]),
            "durations_s": np.concatenate([run.durations_s for run in habits.runs]),
            "run_ends": np.cumsum([len(run.steps) for run in habits.runs]),
            "tick_s": habits.tick_s,
            "task": habits.task.model_dump_json() if habits.task else "",
        }
        own = {field.name: getattr(self, field.name) for field in fields(self)[2:]}
        save_arrays(file, KIND, arrays | own | vars(self.calibration))

    @classmethod
    def load(cls, file: Path) -> "StepTracker":
        """Read a model that `save` wrote."""
        with stored_arrays(file, KIND) as held:
            parts = (np.split(held[key], held["run_ends"][:-1]) for key in ("steps", "durations_s"))
            task = Task.model_validate_json(text) if (text := str(held["task"])) else None
            habits = Habits(held["names"].tolist(), [*map(Run, *parts)], held["tick_s"][()], task)
            calibration = Calibration(*(held[field.name][()] for field in fields(Calibration)))
            return cls(habits, calibration, *(held[field.name][()] for field in fields(cls)[2:]))

    @cached_property
    def _opinions(self) -> list[Opinion]:
        return self.habits.opinions(self.trust, self.p_stray)

    def _start(self) -> Cues:
        return Cues(self.habits, self._opinions, self.calibration.shares)


def _weigh(cues: list[Array], weights: Array) -> Array:
    logits = np.zeros(cues[0].shape)
    for cue, weight in zip(cues, weights, strict=True):
        logits += weight * cue
    return np.exp(log_chances(logits))
