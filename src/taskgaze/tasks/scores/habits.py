"""What labelled recordings show of a task's order and pace, laid out as chains."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from taskgaze.arrays import Array, Indices
from taskgaze.tasks.chain import Chain, from_logs
from taskgaze.tasks.durations import Run, fit_durations
from taskgaze.tasks.graph import Task
from taskgaze.tasks.order import fit_order, unroll
from taskgaze.tasks.scores.precedents import follow_precedents
from taskgaze.tasks.states import list_stages


@dataclass(frozen=True)
class Opinion:
    """One chain, and how it takes the evidence.

    Attributes:
        chain: Over the scored steps, or over groups of them.
        trust: How much of an independent observation one tick's row is.
        parts: (steps, groups) each step's part of its group.
    """

    chain: Chain
    trust: float
    parts: Array

    def chances(self, gaps_s: Array, ticks: Array, evidence: Array, belief: Array | None) -> Array:
        """Filter `belief` in place or, with none, smooth. Each row stands for `ticks` ticks."""
        weights = np.minimum(self.trust * ticks, 1.0)[:, None]
        likelihoods = from_logs(weights * evidence) @ self.parts
        if belief is None:
            return self.chain.smooth(gaps_s, likelihoods) @ self.parts.T
        return self.chain.filter(belief, gaps_s, likelihoods) @ self.parts.T


@dataclass(frozen=True)
class Habits:
    """The runs that were learned from.

    Attributes:
        names: The scored steps. Those that the task does not name make up its pause.
        runs: What was done in each recording.
        tick_s: The usual time between their rows.
        task: What limits the order, if it is known.
    """

    names: Sequence[str]
    runs: Sequence[Run]
    tick_s: float
    task: Task | None

    @cached_property
    def step_s(self) -> float:
        """How long a step lasts on average."""
        return float(np.concatenate([run.durations_s for run in self.runs]).mean())

    @cached_property
    def totals_s(self) -> Array:
        """The time that each step takes in all, in a run that has it."""
        totals_s = np.array(
            [np.bincount(run.steps, run.durations_s, len(self.names)) for run in self.runs]
        )
        means_s: Array = (totals_s.sum(axis=0) + self.step_s) / ((totals_s > 0).sum(axis=0) + 1)
        return means_s

    def opinions(self, trust: float, p_stray: float) -> list[Opinion]:
        """Return a chain that follows precedents, one quicker to believe, and any task's own."""
        count, orders = len(self.names), [run.steps for run in self.runs]
        durations = fit_durations(self.runs, np.full(count, self.step_s), self.tick_s)
        following = Chain(follow_precedents(orders, count, p_stray), durations, self.tick_s)
        by_pairs = Chain(follow_precedents(orders, count, 1.0), durations, self.tick_s)
        opinions = [
            Opinion(following, trust, np.eye(count)),
            Opinion(by_pairs, trust**0.5, np.eye(count)),
        ]
        return [*opinions, self._by_the_task(self.task, trust)] if self.task else opinions

    def _by_the_task(self, task: Task, trust: float) -> Opinion:
        pause = len(task.names)
        groups = np.array([task.names.index(n) if n in task.steps else pause for n in self.names])
        runs = [_regroup(run, groups) for run in self.runs]
        assumed_s = np.array([*(step.duration_s for step in task.steps.values()), self.step_s])
        stages = list_stages(task.before)
        routes = unroll(stages, fit_order(stages, runs)).routes
        chain = Chain(routes, fit_durations(runs, assumed_s, self.tick_s), self.tick_s)
        parts = np.eye(pause + 1)[groups] * self.totals_s[:, None]
        return Opinion(chain, trust, parts / np.maximum(parts.sum(axis=0), 1e-300))


def _regroup(run: Run, groups: Indices) -> Run:
    firsts = np.flatnonzero(np.diff(groups[run.steps], prepend=-1))
    return Run(groups[run.steps][firsts], np.add.reduceat(run.durations_s, firsts))
