from contextlib import nullcontext
from dataclasses import replace

import cv2
import numpy as np
import PIL.Image
import pytest
from transformers import Dinov2Config, Dinov2Model

from taskgaze import InputError
from taskgaze.experiments.fixations.fitting import ehinger
from taskgaze.experiments.fixations.fitting.dispatch import trainer
from taskgaze.experiments.fixations.fitting.natural_statistics import independent_components
from taskgaze.experiments.fixations.scoring import predictor, score
from taskgaze.experiments.fixations.sources import read_stimuli
from taskgaze.experiments.fixations.stimuli import Stimulus, Trial, split
from taskgaze.priority import load_model, read_image
from taskgaze.priority.loading import configure
from tests.experiments.fixations.studies import write_study
from tests.priority.displays import clutter


def train(model, stimuli, folder, **settings):
    name, write = trainer(model, settings, stimuli)
    write(folder / name, 0, lambda *_: nullcontext(lambda *_: None))
    return folder / name


@pytest.mark.parametrize("model", ["learned", "judd", "aim", "sun"])
def test_a_refitted_map_finds_what_these_observers_look_at(tmp_path, model):
    write_study(tmp_path, images=10)
    to_fit, held_out = split(read_stimuli(tmp_path / "fixations.csv"))
    settings = {}
    if model == "learned":
        tiny = Dinov2Config(
            hidden_size=12, num_hidden_layers=10, num_attention_heads=1, patch_size=4
        )
        Dinov2Model(tiny).save_pretrained(tmp_path / "tiny")
        settings["backbone"] = str(tmp_path / "tiny")
    recipe = configure(model, {"weights": train(model, to_fit, tmp_path, **settings)})
    assert score(held_out, {model: predictor(recipe, model)}).mean(model, "auc_borji") > 0.9


def test_independent_components_undo_a_mixture():
    rng = np.random.default_rng(0)
    mixing = rng.normal(size=(4, 4))
    recovered = np.abs(
        independent_components(mixing @ rng.laplace(size=(4, 5000)), 4, rng) @ mixing
    )
    assert sorted(recovered.argmax(axis=1)) == [0, 1, 2, 3]
    assert (recovered.max(axis=1) > 0.85 * recovered.sum(axis=1)).all()


def test_context_learns_that_the_target_stands_on_the_shelf(tmp_path, monkeypatch):
    monkeypatch.setattr(ehinger.ehinger, "target_features", lambda *_: np.ones((60, 80), "f"))
    stimuli = []
    for number, row in enumerate(np.random.default_rng(0).permutation(np.arange(20, 100, 3))):
        picture = np.full((120, 160, 3), 128, np.uint8)
        picture[row:] = cv2.resize(clutter(number), (160, 120))[row:]
        PIL.Image.fromarray(picture).save(file := tmp_path / f"{number}.png")
        trial = Trial("a", np.array([[80.0, 60.0], [50.0, row]]), np.ones(2))
        stimuli.append(Stimulus(file, (120, 160), 5.0, [trial], "Cup"))
    to_fit, held_out = split(stimuli)
    weights = train("ehinger", to_fit, tmp_path)
    context = load_model("ehinger", target="cup", weights=weights, exponents=(0, 0, 1))
    for each in held_out:
        row = context(read_image(each.image))[:, 0].argmax()
        assert row == pytest.approx(each.trials[0].points_px[1, 1], abs=10)
    with pytest.raises(InputError, match="model of search"):
        train("ehinger", [replace(stimuli[0], text=None)], tmp_path)
    with pytest.raises(InputError, match="mixes free viewing"):
        train("learned", [stimuli[0], replace(stimuli[1], text=None)], tmp_path)
