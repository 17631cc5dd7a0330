from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from taskgaze.experiments.fixations.scoring import CENTRE, CROSS_IMAGE, PEOPLE, score
from taskgaze.experiments.fixations.sources import read_stimuli
from tests.experiments.fixations.studies import SHAPE, write_study


@pytest.fixture
def stimuli(tmp_path):
    write_study(tmp_path)
    return read_stimuli(tmp_path / "fixations.csv")


def test_the_ceiling_predicts_each_observer_from_the_others_only(stimuli):
    pixels = [(each * SHAPE[::-1]).astype(int) for each in stimuli[0].places_by_observer]
    z_scores = []
    for index, own in enumerate(pixels):
        counts = np.zeros(SHAPE)
        np.add.at(counts, tuple(np.concatenate(pixels[:index] + pixels[index + 1 :]).T[::-1]), 1)
        rest = gaussian_filter(counts, stimuli[0].degree_px, mode="constant")
        z_scores.extend((rest[own[:, 1], own[:, 0]] - rest.mean()) / rest.std())
    assert score(stimuli[:1], {}).mean(PEOPLE, "nss") == pytest.approx(np.mean(z_scores), rel=0.02)


def test_a_map_that_knows_the_fixations_is_perfect_and_the_floors_are_not(stimuli):
    scores = score(stimuli, {"truth": lambda s, _: s.fixation_map(s.places, SHAPE).astype("f")})
    figures = [scores.mean("truth", metric) for metric in ("cc", "sim", "kl", "emd_deg")]
    assert figures == pytest.approx([1, 1, 0, 0], abs=1e-3)
    assert scores.mean(PEOPLE, "shuffled_auc") > 0.85
    assert all(scores.mean(floor, "shuffled_auc") < 0.65 for floor in (CENTRE, CROSS_IMAGE))
    assert scores.mean(CENTRE, "information_gain") == pytest.approx(0, abs=1e-6)


def test_what_one_observer_of_one_image_cannot_show_is_left_out(stimuli):
    scores = score([replace(stimuli[0], trials=stimuli[0].trials[:1])], {})
    assert scores.figures[PEOPLE] == scores.figures[CROSS_IMAGE] == [{}]
    assert scores.mean(CENTRE, "shuffled_auc") is None
