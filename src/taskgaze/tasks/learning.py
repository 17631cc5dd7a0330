"""Learning a task's net from labelled runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from taskgaze.arrays import Array
from taskgaze.errors import InputError, suggest
from taskgaze.records import TaskEvidence
from taskgaze.tasks.durations import Run, fit_durations, usual_tick_s
from taskgaze.tasks.graph import Task
from taskgaze.tasks.model import TaskModel
from taskgaze.tasks.net import TIME_FRAMES, Net, as_table, hints, is_working
from taskgaze.tasks.order import fit_order
from taskgaze.tasks.states import list_stages

_ROUNDS = 4


@dataclass(frozen=True)
class Moment:
    """One row of a labelled run: the evidence, and the truth behind it."""

    evidence: TaskEvidence
    step: str
    gaze_object: str
    hand_object: str


def learn_net(task: Task, runs: Sequence[Sequence[Moment]]) -> Net:
    """Fit the order and the durations, and then the tables by expectation-maximisation.

    The labels give each row's step but not its phase, which is inferred anew in every round.
    """
    times_s = [np.array([moment.evidence.stamp_s for moment in run]) for run in runs]
    if not runs or not all(len(each) and (np.diff(each) > 0).all() for each in times_s):
        raise InputError("Give one run or more, each with moments whose stamps increase.")
    net = Net.assumed(task, usual_tick_s(times_s))
    steps = [np.array([_step_number(net, moment.step) for moment in run]) for run in runs]
    joined = [Run.of_rows(*rows, net.tick_s) for rows in zip(times_s, steps, strict=True)]
    evidence = [[moment.evidence for moment in run] for run in runs]
    worked_s = np.concatenate([*map(_worked_s, times_s, evidence)])
    moments = [moment for run in runs for moment in run]
    durations = fit_durations(joined, net.durations.means_s, net.tick_s)
    net = replace(
        net,
        order=fit_order(list_stages(task.before), joined),
        durations=durations,
        tables=hints(task, durations.phases),
        hand_objects=tuple(sorted({moment.hand_object for moment in moments})),
        span_s=float(worked_s.max()) + net.tick_s,
    )
    priors = net.tables | {"hand": net.tables["hand"].repeat(len(net.hand_objects), axis=1)}
    shown = {
        name: np.array(values, float)[:, None] == np.arange(priors[name].shape[1])
        for name, values in _values(net, moments, worked_s).items()
    }
    for _ in range(_ROUNDS):
        phases = np.concatenate([*map(TaskModel(net).align, evidence, steps)])
        parents = dict.fromkeys(shown, phases) | {"recognised": shown["gaze"].astype(float)}
        counts = {name: priors[name] + parents[name].T @ shown[name] for name in shown}
        net = replace(net, tables={name: as_table(name, each) for name, each in counts.items()})
    return net


def _step_number(net: Net, name: str) -> int:
    if name not in net.steps:
        raise InputError(f"A run has the unknown step '{name}'. {suggest(name, net.steps)}")
    return net.steps.index(name)


def _worked_s(times_s: Array, run: Sequence[TaskEvidence]) -> Array:
    return np.cumsum(np.diff(times_s, prepend=times_s[0]) * [*map(is_working, run)])


def _values(
    net: Net, moments: Sequence[Moment], worked_s: Array
) -> dict[str, Sequence[int | None]]:
    """Return each node's value in each row, or None where it is missing."""
    seen = [moment.evidence for moment in moments]
    return {
        "hand": [net.hand_objects.index(moment.hand_object) for moment in moments],
        "gaze": [net.object_number(moment.gaze_object) for moment in moments],
        "recognised": [
            None if each.gaze_object is None else net.object_number(each.gaze_object)
            for each in seen
        ],
        "quick": [each.hand_is_quick for each in seen],
        "reaching": [each.reaching for each in seen],
        "time": (TIME_FRAMES * worked_s / net.span_s).astype(int).tolist(),
    }
