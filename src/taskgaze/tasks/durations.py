"""How long steps last, and the runs of labels that this is learned from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from taskgaze.arrays import Array, Indices

MAX_PHASES = 6
_PRIOR_COUNT = 2.0  # what was assumed counts as this many examples


@dataclass(frozen=True)
class Run:
    """One go at a task: its steps by number, in order, and how long each lasted."""

    steps: Indices
    durations_s: Array

    @classmethod
    def of_rows(cls, times_s: Array, steps: Indices, tick_s: float) -> "Run":
        """Join up the rows that carry the same step."""
        firsts = np.flatnonzero(np.diff(steps, prepend=-1))
        return cls(steps[firsts], np.diff(times_s[firsts], append=times_s[-1] + tick_s))


@dataclass(frozen=True)
class Durations:
    """Each step's mean duration, and its phases: the more, the less the duration varies."""

    means_s: Array
    phases: Indices

    @cached_property
    def firsts(self) -> Indices:
        """Where each step begins, with all the steps' phases in a row."""
        return np.cumsum(self.phases) - self.phases

    def by_step(self, by_phase: Array) -> Array:
        """Add up the chances of each step's phases, along the last axis."""
        return np.add.reduceat(by_phase, self.firsts, axis=-1)


def fit_durations(runs: Sequence[Run], assumed_s: Array, tick_s: float) -> Durations:
    """Match each step's mean and variance; one seldom seen stays near `assumed_s`, and loose."""
    steps = np.concatenate([run.steps for run in runs])
    lasted_s = np.concatenate([run.durations_s for run in runs])
    counts = np.bincount(steps, minlength=len(assumed_s))
    totals_s = np.bincount(steps, lasted_s, len(assumed_s))
    means_s = np.maximum(np.where(counts, totals_s / np.maximum(counts, 1), assumed_s), tick_s)
    squares = np.bincount(steps, (lasted_s / means_s[steps] - 1) ** 2, len(assumed_s))
    relative_variances = (squares + _PRIOR_COUNT) / (counts + _PRIOR_COUNT)
    # k geometric phases with a mean of m ticks in all have a relative variance of 1/k − 1/m.
    phases = np.rint(1 / (relative_variances + tick_s / means_s))
    return Durations(means_s, np.clip(phases, 1, MAX_PHASES).astype(np.int64))


def usual_tick_s(times_s: Sequence[Array]) -> float:
    """Return the median time from one row to the next, or 1 s if time never passes."""
    gaps_s = np.concatenate([np.diff(each) for each in times_s])
    return float(np.median(gaps_s[gaps_s > 0])) if gaps_s.any() else 1.0
