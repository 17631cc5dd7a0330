"""Learning a `StepTracker`. How far to trust each part is judged on recordings held out from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from taskgaze.arrays import Array
from taskgaze.errors import InputError, suggest
from taskgaze.tasks.durations import Run, usual_tick_s
from taskgaze.tasks.graph import Task
from taskgaze.tasks.scores.calibration import Calibration, calibrate
from taskgaze.tasks.scores.cues import Cues
from taskgaze.tasks.scores.habits import Habits
from taskgaze.tasks.scores.recordings import Recording
from taskgaze.tasks.scores.softmax import count_stretches, fit_softmax, stride_for
from taskgaze.tasks.scores.tracker import StepTracker
from taskgaze.threads import one_blas_thread

_FOLDS = 4
_STRAYS = 0.02, 0.1, 0.5


@dataclass(frozen=True)
class _Fold:
    """What was learned without some recordings, and those recordings with their evidence."""

    habits: Habits
    shares: Array
    held_out: Sequence[tuple[Recording, Array]]


@one_blas_thread()
def fit_tracker(
    names: Sequence[str], recordings: Sequence[Recording], task: Task | None = None
) -> StepTracker:
    """Learn from labelled recordings, whose scores' columns are the steps in `names`."""
    _require_usable(names, recordings, task)
    tick_s = usual_tick_s([each.times_s for each in recordings])

    def learn(some: Sequence[Recording]) -> tuple[Habits, Calibration]:
        runs = [Run.of_rows(each.times_s, each.steps, tick_s) for each in some]
        scores = np.concatenate([each.scores for each in some])
        steps = np.concatenate([each.steps for each in some])
        return Habits(names, runs, tick_s, task), calibrate(scores, steps)

    folds = []
    for fold in range(min(_FOLDS, len(recordings))):
        others = [each for i, each in enumerate(recordings) if i % _FOLDS != fold]
        habits, calibration = learn(others or recordings)  # a lone one has to judge itself
        held_out = [(each, calibration.evidence(each.scores)) for each in recordings[fold::_FOLDS]]
        folds.append(_Fold(habits, calibration.shares, held_out))
    habits, calibration = learn(recordings)
    trust = _trust(folds, round(4 * habits.step_s / tick_s))
    online = {p_stray: _weigh(folds, trust, p_stray, Cues.online) for p_stray in _STRAYS}
    p_stray = min(online, key=lambda each: online[each][1])
    smoothed, _ = _weigh(folds, trust, p_stray, Cues.smoothed)
    return StepTracker(habits, calibration, trust, p_stray, online[p_stray][0], smoothed)


def _require_usable(
    names: Sequence[str], recordings: Sequence[Recording], task: Task | None
) -> None:
    if len({step for each in recordings for step in np.unique(each.steps)}) < 2:
        raise InputError("Every row has the same step; give recordings with two steps or more.")
    for name in task.names if task else ():
        if name not in names:
            raise InputError(f"The task's step '{name}' has no scores. {suggest(name, names)}")


def _trust(folds: Sequence[_Fold], most_lags: int) -> float:
    """Return one over the autocorrelation time of the classifier's errors, in rows."""
    covariances = np.zeros(most_lags + 1)
    for fold in folds:
        for recording, evidence in fold.held_out:
            errors = np.exp(evidence) * fold.shares - np.eye(len(fold.shares))[recording.steps]
            errors = errors[~np.isnan(recording.scores).all(axis=1)]
            size = len(errors) + most_lags + 1
            power = (np.abs(np.fft.rfft(errors, size, axis=0)) ** 2).sum(axis=1)
            covariances += np.fft.irfft(power, size)[: most_lags + 1]
    positive = np.cumprod(covariances > 0) * covariances  # beyond its first zero it is noise
    return float(positive[0] / (2 * positive.sum() - positive[0])) if positive[0] else 1.0


def _weigh(
    folds: Sequence[_Fold],
    trust: float,
    p_stray: float,
    cues_of: Callable[[Cues, Array, Array], list[Array]],
) -> tuple[Array, float]:
    """Return the cues' weights that best predict the held-out rows, and their cost."""
    every = [recording.steps for fold in folds for recording, _ in fold.held_out]
    stride, rows = stride_for(sum(map(len, every)), len(folds[0].shares)), []
    for fold in folds:
        opinions = fold.habits.opinions(trust, p_stray)
        for recording, evidence in fold.held_out:
            cues = cues_of(Cues(fold.habits, opinions, fold.shares), recording.times_s, evidence)
            rows.append(np.stack([cue[::stride] for cue in cues], axis=-1))
    chosen = np.concatenate([steps[::stride] for steps in every])
    worth = sum(map(count_stretches, every))
    weights, _, cost = fit_softmax(np.concatenate(rows), np.empty((len(chosen), 0)), chosen, worth)
    return weights, cost
