"""The parameters of Ballard and Hayhoe's (2009) dynamic Bayes net, figure 6.

The task state and the step carry over time. The step drives the hand object, the gaze object, the
hand's frequency, reaching and the time; the gaze object drives the recognised object. Everything
under the step is summed out into one likelihood, which is what makes exact inference cheap.
A step passes through phases, so that what is seen early in it may differ from what is seen late.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from taskgaze.arrays import Array, Indices
from taskgaze.errors import InputError
from taskgaze.records import TaskEvidence
from taskgaze.tasks.durations import Durations
from taskgaze.tasks.graph import PAUSE, Task
from taskgaze.tasks.order import Order
from taskgaze.tasks.storage import save_arrays, stored_arrays

KIND = "task net"
TIME_FRAMES = 20
OTHER = "other"  # whatever the task does not name
_OUT_OF_TURN = 0.3  # the weight of a step's other objects, beside the one whose turn it is
TABLES = "hand", "gaze", "recognised", "quick", "reaching", "time"
# Shares of each table that are spread evenly, since the next person and sensor will differ.
_DOUBT = {"hand": 0.0, "gaze": 0.05, "recognised": 0.1, "quick": 0.1, "reaching": 0.1, "time": 0.8}


@dataclass(frozen=True)
class Net:
    """A task's net. Steps are numbered as in the task, then the pause; objects, then `OTHER`.

    Attributes:
        tables: Each node's chances, a row for each phase of each step; for `recognised`, for
            each gaze object.
        span_s: The working time that the time frames divide. Later times are no evidence.
        tick_s: The time between rows of evidence, each of which counts once.
    """

    task: Task
    order: Order
    durations: Durations
    tables: dict[str, Array]
    hand_objects: tuple[str, ...]
    span_s: float
    tick_s: float

    @classmethod
    def assumed(cls, task: Task, tick_s: float = 0.5) -> "Net":
        """Build from the task file alone."""
        count, means_s = len(task.steps), [step.duration_s for step in task.steps.values()]
        durations = Durations(np.append(means_s, np.mean(means_s)), np.array([4] * count + [1]))
        tables = hints(task, durations.phases)
        return cls(task, Order.assumed(count), durations, tables, (OTHER,), sum(means_s), tick_s)

    @cached_property
    def steps(self) -> tuple[str, ...]:
        """The values of the step's node."""
        return (*self.task.names, PAUSE)

    def object_number(self, name: str) -> int:
        """Return a gaze object's value."""
        objects = self.task.objects
        return objects.index(name) if name in objects else len(objects)

    def save(self, file: Path) -> None:
        """Write what was learned."""
        names = {"steps": self.task.names, "objects": self.task.objects}
        rest = {"hand_objects": self.hand_objects, "span_s": self.span_s, "tick_s": self.tick_s}
        save_arrays(
            file, KIND, vars(self.order) | vars(self.durations) | self.tables | names | rest
        )

    @classmethod
    def load(cls, task: Task, file: Path) -> "Net":
        """Read what was learned for this task."""
        with stored_arrays(file, KIND) as held:
            if (tuple(held["steps"]), tuple(held["objects"])) != (task.names, task.objects):
                raise InputError(f"{file}: learned for other steps or objects; learn it again.")
            return cls(
                task,
                Order(held["logits"], held["pairs"], held["pauses"]),
                Durations(held["means_s"], held["phases"]),
                {name: held[name] for name in TABLES},
                tuple(held["hand_objects"].tolist()),
                float(held["span_s"]),
                float(held["tick_s"]),
            )


def involves(task: Task) -> Array:
    """Return (steps, objects) ones where the step involves the object."""
    rows = [[name in step.objects for name in task.objects] for step in task.steps.values()]
    return np.array(rows, float)


def is_working(evidence: TaskEvidence) -> bool:
    """Whether the task's clock runs. It stops while the hands are seen to rest."""
    return (evidence.reaching, evidence.hand_is_quick) != (False, False)


def hints(task: Task, phases: Indices) -> dict[str, Array]:
    """Return the tables that the file implies: people look at a step's objects, mostly in turn."""
    gaze = np.column_stack([_OUT_OF_TURN * involves(task), np.full(len(task.steps), 0.1)])
    gaze = np.vstack([gaze, np.eye(len(task.objects) + 1)[-1]]).repeat(phases, axis=0)
    rows = iter(gaze)
    for step, count in zip(task.steps.values(), phases[:-1], strict=True):
        for phase, row in zip(range(count), rows, strict=False):
            first = phase * len(step.objects) // count
            for name in step.objects[
                first : max((phase + 1) * len(step.objects) // count, first + 1)
            ]:
                row[task.objects.index(name)] = 1.0
    counts = {
        "hand": np.ones((len(gaze), 1)),
        "gaze": gaze,
        "recognised": np.eye(gaze.shape[1]),
        "quick": np.ones((len(gaze), 2)),
        "reaching": np.vstack([np.ones((len(task.steps), 2)), (3, 1)]).repeat(phases, axis=0),
        "time": np.ones((len(gaze), TIME_FRAMES)),
    }
    return {name: as_table(name, each) for name, each in counts.items()}


def as_table(name: str, counts: Array) -> Array:
    """Turn a node's counts into chances, with its share of doubt."""
    shares: Array = counts / counts.sum(axis=1, keepdims=True)
    evenly: float = _DOUBT[name] / counts.shape[1]
    return (1 - _DOUBT[name]) * shares + evenly
