from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import MeanShift

from taskgaze.experiments.fixations.stimuli import Stimulus, Trial
from taskgaze.experiments.scanpaths import metrics
from taskgaze.experiments.scanpaths.multimatch import multimatch
from taskgaze.experiments.scanpaths.scoring import PEOPLE, PathScores

BOX = (90.0, -10.0, 20.0, 20.0)
START, TARGET, ASIDE = (0.0, 0.0), (100.0, 0.0), (0.0, 75.0)


def test_the_curve_counts_six_saccades_and_not_the_start():
    paths = [
        [START, TARGET],
        [START, ASIDE, ASIDE, TARGET],
        [TARGET, ASIDE],
        [ASIDE] * 7 + [TARGET],
    ]
    curve = metrics.fixation_curve(BOX, [np.array(each) for each in paths])
    assert curve.tolist() == [0.25, 0.25, 0.5, 0.5, 0.5, 0.5]
    assert metrics.probability_mismatch(curve, np.full(6, 0.4)) == pytest.approx(0.7)


def test_the_scanpath_ratio_stops_at_the_target():
    assert metrics.scanpath_ratio(BOX, np.array([START, ASIDE, TARGET, START])) == 100 / (75 + 125)
    assert metrics.scanpath_ratio(BOX, np.array([START, (95, 0)])) == 1
    assert metrics.scanpath_ratio(BOX, np.array([START, ASIDE])) is None


@given(*[st.lists(st.integers(0, 3), min_size=1, max_size=7)] * 2)
def test_the_sequence_score_matches_brute_force(first, second):
    longest = max(n for n in range(8) if set(combinations(first, n)) & set(combinations(second, n)))
    score = metrics.sequence_score(np.array(first), np.array(second))
    assert score == longest / max(len(first), len(second))


@pytest.mark.parametrize("seed", range(4))
def test_clusters_match_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    points = rng.uniform(0, 600, (6, 2))[rng.integers(6, size=40)] + rng.normal(0, 25, (40, 2))
    reference, ours = MeanShift(bandwidth=60).fit(points), metrics.Clusters(points, 60.0)
    assert ours.centres_px == pytest.approx(reference.cluster_centers_)
    assert (ours.labels(points) == reference.labels_).all()


MULTIMATCH_GAZE = [  # what version 0.1.3 gives for these seeds, on a screen of 800×600
    [0.693421, 0.656883, 0.841631, 0.649366, 0.75962],
    [0.864935, 0.708008, 0.883064, 0.734288, 0.404216],
    [0.763805, 0.170075, 0.701411, 0.698141, 0.513255],
    [0.872515, 0.69714, 0.94866, 0.779226, 0.632509],
    [0.867258, 0.754235, 0.875749, 0.736707, 0.677497],
]


@pytest.mark.parametrize(("seed", "expected"), list(enumerate(MULTIMATCH_GAZE)))
def test_multimatch_matches_multimatch_gaze(seed, expected):
    rng = np.random.default_rng(seed)
    paths = [rng.uniform(0.05, (800, 600, 0.6), (rng.integers(3, 9), 3)) for _ in range(2)]
    assert multimatch(*paths, 1000.0) == pytest.approx(expected, abs=1e-6)


def test_people_are_compared_with_others_only_and_trials_cut_short_are_left_out():
    def trial(observer, *points, **limit):
        return Trial(
            observer, np.array([START, *points]), np.full(len(points) + 1, np.nan), **limit
        )

    trials = [
        trial("a", TARGET, ASIDE),
        trial("a", TARGET),
        trial("b", ASIDE, TARGET),
        trial("c", ASIDE, most_saccades=2),
        trial("d"),
    ]
    scores = PathScores()
    direct = np.array([(*START, 0.2), (*TARGET, 0.2), (*ASIDE, 0.2)])
    scores.add(Stimulus(Path("x"), (100, 120), 4.0, trials, target_box_px=BOX), {"m": [direct]})
    assert scores.mean(PEOPLE, "tfp_auc") == pytest.approx(17 / 3)
    assert scores.mean(PEOPLE, "sequence_score") == pytest.approx(2 / 3)
    assert scores.mean("m", "sequence_score") == pytest.approx(8 / 9)
    assert scores.mean("m", "probability_mismatch") == pytest.approx(1 / 3)
    assert scores.mean("m", "multimatch_duration") is None
