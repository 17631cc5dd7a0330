"""Our forward passes against the transformers library's, on the real weights."""

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, Dinov2Model, OwlViTForObjectDetection

from taskgaze.priority.grids import resize
from taskgaze.priority.learned import transformer
from taskgaze.priority.learned.backbone import Backbone, load_backbone
from taskgaze.priority.learned.detector import Detector
from taskgaze.priority.learned.pretrained import DEFAULT_DETECTOR, model_folder
from tests.priority.test_learned import PORTRAIT

DINO, LAYERS = "facebook/dinov2-small", (6, 8, 10)


def standardised(shape, mean, sd):
    pixels = (resize(PORTRAIT, shape) / 255 - mean) / sd
    return torch.tensor(pixels, dtype=torch.float32).permute(2, 0, 1)[None]


@pytest.fixture
def in_float32(monkeypatch):
    monkeypatch.setattr(transformer, "fastest_dtype", lambda _: torch.float32)


@pytest.fixture(scope="module")
def dino_features():
    network = Dinov2Model.from_pretrained(model_folder(DINO)).requires_grad_(False)
    pixels = standardised((9 * 14, 7 * 14), (0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
    states = network(pixels, output_hidden_states=True).hidden_states
    patches = torch.stack([states[layer][0, 1:] for layer in LAYERS], dim=1)
    return torch.nn.functional.layer_norm(patches, (384,)).reshape(9, 7, 3, 384)


@pytest.mark.parametrize("capability", [torch.backends.cpu.get_cpu_capability(), "DEFAULT"])
def test_dinov2_agrees(in_float32, monkeypatch, dino_features, capability):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: capability)
    ours = Backbone(DINO, LAYERS).features(PORTRAIT, (9, 7)).cpu()
    assert (ours - dino_features).abs().max() < 0.01


def test_dinov2_nearly_agrees_at_this_machines_fastest_precision(dino_features):
    ours = load_backbone(DINO, LAYERS).features(PORTRAIT, (9, 7)).float().cpu()
    assert (ours - dino_features).square().mean().sqrt() < 0.05


def test_owl_vit_agrees(in_float32):
    texts = ["A  naval officer's hat", "2 flags, café 水筒", "very " * 30]
    folder = model_folder(DEFAULT_DETECTOR)
    words = AutoTokenizer.from_pretrained(folder)(
        texts, padding="max_length", max_length=16, truncation=True, return_tensors="pt"
    )
    pixels = standardised((768, 768), (0.481455, 0.457828, 0.408211), (0.26863, 0.261303, 0.275777))
    network = OwlViTForObjectDetection.from_pretrained(folder).requires_grad_(False)
    theirs = network(pixel_values=pixels, **words)
    ours = Detector(DEFAULT_DETECTOR).detect(PORTRAIT, texts)
    assert np.hstack([ours.centres, ours.sizes]) == pytest.approx(
        theirs.pred_boxes[0].numpy(), abs=1e-3
    )
    assert ours.chances == pytest.approx(theirs.logits[0].T.sigmoid().numpy(), rel=0.01)
