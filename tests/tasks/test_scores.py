from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

from taskgaze.tasks.scores.fitting import fit_tracker
from taskgaze.tasks.scores.tracker import StepTracker
from tests.tasks.tea import NAMES, TEA, recording


def accuracies(rescale=lambda scores: scores, rate_hz=2.0, task=None, count=8):
    """Return the share of held-out rows that the classifier, the filter and the smoother get."""
    rng = np.random.default_rng(0)
    every = [recording(rng, rate_hz) for _ in range(count + 6)]
    every = [replace(each, scores=rescale(each.scores)) for each in every]
    tracker, right = fit_tracker(NAMES, every[:count], task), []
    for each in every[count:]:
        rows = each.times_s, each.scores
        answers = each.scores, tracker.follow()(*rows), tracker.smooth(*rows)
        right.append([(chances.argmax(axis=1) == each.steps).mean() for chances in answers])
    return np.mean(right, axis=0)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"task": TEA},
        {"rate_hz": 15.0},
        {"rescale": lambda scores: 1e6 * scores - 3e7},
        {"rescale": lambda scores: softmax(8 * scores, axis=1)},
        {"rescale": lambda scores: np.eye(4)[scores.argmax(axis=1)]},
    ],
    ids=["margins", "with the task", "15 Hz", "huge", "chances", "votes"],
)
def test_any_kind_of_score_is_improved_on(options):
    alone, online, smoothed = accuracies(**options)
    assert alone < 0.65 < 0.85 < online < smoothed


def test_one_recording_is_enough_to_help():
    alone, online, _ = accuracies(count=1)
    assert online > alone + 0.1


@pytest.fixture(scope="module")
def tracker():
    rng = np.random.default_rng(1)
    return fit_tracker(NAMES, [recording(rng) for _ in range(5)], TEA)


def test_rows_given_one_at_a_time_get_the_same_answers_so_none_uses_the_future(tracker):
    new, follow = recording(np.random.default_rng(2)), tracker.follow()
    singly = [follow(t[None], s[None])[0] for t, s in zip(new.times_s, new.scores, strict=True)]
    assert np.array(singly) == pytest.approx(tracker.follow()(new.times_s, new.scores))


def test_rows_without_scores_are_bridged(tracker):
    new = recording(np.random.default_rng(3))
    new.scores[::3] = np.nan
    assert (tracker.smooth(new.times_s, new.scores).argmax(axis=1) == new.steps).mean() > 0.85


def test_a_saved_tracker_gives_the_same_answers(tracker, tmp_path):
    new = recording(np.random.default_rng(4))
    tracker.save(tmp_path / "tea.npz")
    loaded = StepTracker.load(tmp_path / "tea.npz")
    assert (loaded.smooth(new.times_s, new.scores) == tracker.smooth(new.times_s, new.scores)).all()
