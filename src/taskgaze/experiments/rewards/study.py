"""Rewards for each task of a study, with intervals and errors from people who were left out."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from taskgaze.behaviours.walking.rules import WalkRules
from taskgaze.errors import InputError
from taskgaze.experiments.intervals import Estimate, mean_of
from taskgaze.experiments.rewards.choices import Choices
from taskgaze.experiments.rewards.fit import Rewards, fit_rewards
from taskgaze.experiments.rewards.trail import Trial

FOLDS = 5
MAX_STRIDES = 200_000


@dataclass(frozen=True)
class HeldOut:
    """What comes of fitting again without each fifth of the people.

    Attributes:
        margins: Half of each importance's 95% interval, by the jackknife.
        error_deg: How far a stride's heading lay from the one expected, as a mean over people.
        straight_on_deg: The same, expecting no turn.
        gain_deg: Their paired difference.
    """

    margins: Mapping[str, float]
    error_deg: Estimate
    straight_on_deg: Estimate
    gain_deg: Estimate


@dataclass(frozen=True)
class Finding:
    """One task's rewards, fitted to all its walks. Fewer than `FOLDS` people leave none to test."""

    task: str
    walks: int
    rewards: Rewards
    held_out: HeldOut | None


def study_rewards(
    trials: Sequence[Trial], rules: WalkRules, on_task: Callable[[int], None] = lambda _tasks: None
) -> list[Finding]:
    """Fit each task by itself, in the order that they first appear."""
    if sum(len(trial.trail.turns_rad) for trial in trials) > MAX_STRIDES:
        raise InputError(f"The walks exceed the limit of {MAX_STRIDES:,} strides; give fewer.")
    tasks: dict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        tasks[trial.task].append(trial)
    findings = []
    for task, its_trials in tasks.items():
        findings.append(_find(task, its_trials, rules))
        on_task(len(tasks))
    return findings


def _find(task: str, trials: Sequence[Trial], rules: WalkRules) -> Finding:
    walks: dict[str, list[Choices]] = defaultdict(list)
    for trial in trials:
        walks[trial.person].append(Choices.of(trial.trail, rules))
    people = [Choices.joined(walks[person]) for person in sorted(walks)]
    try:
        rewards = fit_rewards(Choices.joined(people))
        held_out = _hold_out(people, rewards) if len(people) >= FOLDS else None
    except InputError as error:
        raise InputError(f"Task {task}: {error}" if task else str(error)) from None
    return Finding(task, len(trials), rewards, held_out)


def _hold_out(people: Sequence[Choices], whole: Rewards) -> HeldOut:
    refits = [
        fit_rewards(Choices.joined(p for n, p in enumerate(people) if n % FOLDS != fold))
        for fold in range(FOLDS)
    ]
    errors = np.degrees(
        [refits[n % FOLDS].heading_errors_rad(person).mean() for n, person in enumerate(people)]
    )
    straight_on = np.degrees([abs(person.turns_rad).mean() for person in people])
    margins = {
        name: (FOLDS - 1) * mean_of([each.importances.get(name, 0.0) for each in refits]).margin
        for name in whole.importances
    }
    return HeldOut(margins, mean_of(errors), mean_of(straight_on), mean_of(straight_on - errors))
