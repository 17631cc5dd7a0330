"""The parameters of Ballard and Hayhoe's (2009) dynamic Bayes net, figure 6, and their learning.

The task state and the step carry over time. The step drives the hand object, the gaze object, the
hand's frequency, reaching and the time; the gaze object drives the recognised object. Everything
under the step is summed out into one likelihood, which is what makes exact inference cheap.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from taskgaze.arrays import Array, Indices
from taskgaze.errors import InputError, suggest
from taskgaze.records import TaskEvidence
from taskgaze.tasks.durations import Durations, Run, fit_durations, usual_tick_s
from taskgaze.tasks.graph import PAUSE, Task
from taskgaze.tasks.order import Order, fit_order
from taskgaze.tasks.states import list_stages
from taskgaze.tasks.storage import save_arrays, stored_arrays

KIND = "task net"
TIME_FRAMES = 20
OTHER = "other"  # whatever the task does not name
TABLES = "hand", "gaze", "recognised", "quick", "reaching", "time"
# Shares of each table that are spread evenly, since the next person and sensor will differ.
_DOUBT = {"hand": 0.0, "gaze": 0.05, "recognised": 0.1, "quick": 0.1, "reaching": 0.1, "time": 0.8}


@dataclass(frozen=True)
class Moment:
    """One row of a labelled run: the evidence, and the truth behind it."""

    evidence: TaskEvidence
    step: str
    gaze_object: str
    hand_object: str


@dataclass(frozen=True)
class Net:
    """A task's net. Steps are numbered as in the task, then the pause; objects, then `OTHER`.

    Attributes:
        tables: Each node's chances, a row for each step; for `recognised`, for each gaze object.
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
        """Build from the task file alone: people look at what their step involves."""
        count, objects = len(task.steps), len(task.objects) + 1
        gaze = np.column_stack([involves(task), np.full(count, 0.1)])
        counts = {
            "hand": np.ones((count + 1, 1)),
            "gaze": np.vstack([gaze, np.eye(objects)[-1]]),
            "recognised": np.eye(objects),
            "quick": np.ones((count + 1, 2)),
            "reaching": np.vstack([np.ones((count, 2)), (3, 1)]),
            "time": np.ones((count + 1, TIME_FRAMES)),
        }
        means_s = [step.duration_s for step in task.steps.values()]
        durations = Durations(np.append(means_s, np.mean(means_s)), np.array([2] * count + [1]))
        tables = {name: _chances(name, each) for name, each in counts.items()}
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


def learn_net(task: Task, runs: Sequence[Sequence[Moment]]) -> Net:
    """Count each table from labelled runs, on top of one row's worth of what the file implies."""
    times_s = [np.array([moment.evidence.stamp_s for moment in run]) for run in runs]
    assumed = Net.assumed(task, usual_tick_s(times_s))
    steps = [np.array([_step_number(assumed, moment.step) for moment in run]) for run in runs]
    worked_s = np.concatenate(
        [
            np.cumsum(np.diff(times, prepend=times[0]) * [is_working(m.evidence) for m in run])
            for times, run in zip(times_s, runs, strict=True)
        ]
    )
    span_s = float(worked_s.max()) + assumed.tick_s
    moments, step = [moment for run in runs for moment in run], np.concatenate(steps)
    hand_objects = tuple(sorted({moment.hand_object for moment in moments}))
    gaze = [assumed.object_number(moment.gaze_object) for moment in moments]
    seen = [moment.evidence for moment in moments]
    values: dict[str, Sequence[int | None]] = {
        "hand": [hand_objects.index(moment.hand_object) for moment in moments],
        "gaze": gaze,
        "recognised": [
            None if each.gaze_object is None else assumed.object_number(each.gaze_object)
            for each in seen
        ],
        "quick": [each.hand_is_quick for each in seen],
        "reaching": [each.reaching for each in seen],
        "time": (TIME_FRAMES * worked_s / span_s).astype(int).tolist(),
    }
    priors = assumed.tables | {"hand": np.ones((len(assumed.steps), len(hand_objects)))}
    tables = {
        name: _chances(
            name, _count(np.array(gaze) if name == "recognised" else step, own, priors[name])
        )
        for name, own in values.items()
    }
    joined = [Run.of_rows(*rows, assumed.tick_s) for rows in zip(times_s, steps, strict=True)]
    durations = fit_durations(joined, assumed.durations.means_s, assumed.tick_s)
    order = fit_order(list_stages(task.before), joined)
    return Net(task, order, durations, tables, hand_objects, span_s, assumed.tick_s)


def _step_number(net: Net, name: str) -> int:
    if name not in net.steps:
        raise InputError(f"A run has the unknown step '{name}'. {suggest(name, net.steps)}")
    return net.steps.index(name)


def _count(parents: Indices, values: Sequence[int | None], prior: Array) -> Array:
    counts, numbers = prior.copy(), np.array(values, float)
    known = ~np.isnan(numbers)
    np.add.at(counts, (parents[known], numbers[known].astype(int)), 1.0)
    return counts


def _chances(name: str, counts: Array) -> Array:
    shares: Array = counts / counts.sum(axis=1, keepdims=True)
    evenly: float = _DOUBT[name] / counts.shape[1]
    return (1 - _DOUBT[name]) * shares + evenly
