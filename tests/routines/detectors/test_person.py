"""The `person` detector on its real weights, and on a photograph that matplotlib ships."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from matplotlib import cbook
from PIL import Image

from taskgaze.routines.detectors.detr import Detr
from taskgaze.routines.detectors.person import DETR
from tests.routines.detectors.detecting import detect
from tests.routines.detectors.reference_detr import reference_detr

PORTRAIT = Image.open(cbook.get_sample_data("grace_hopper.jpg"))


def test_each_person_and_tie_is_found_where_it_is_and_nothing_else():
    wall = Image.new("RGB", (640, 360), "silver")
    wall.paste(PORTRAIT.resize((256, 300)), (20, 50))
    wall.paste(PORTRAIT.resize((154, 180)), (440, 30))
    found = detect(np.array(wall), "person", "person", "tie", "cat", "toothbrush")
    people = sorted((each.u_px, each.v_px) for each in found if each.label == "person")
    assert np.abs(np.subtract(people, [(148, 207), (517, 124)])).max() < 12
    tie = min((each for each in found if each.label != "person"), key=lambda each: each.u_px)
    assert (tie.u_px, tie.v_px) == pytest.approx((148, 280), abs=20)
    assert {each.label for each in found} == {"person", "tie"}


def test_a_blank_wall_is_examined_and_holds_nobody():
    wall = np.full((120, 160, 3), 180, np.uint8)
    assert detect(wall, {"type": "person", "size_px": 160}, "person") == []


def test_the_network_agrees_with_transformers():
    pixels = np.asarray(PORTRAIT.resize((150, 203)), np.float32) / 58 - 2
    logits, boxes = Detr(DETR.path(), 64).forward(pixels)
    expected = reference_detr()(torch.tensor(pixels).permute(2, 0, 1)[None])
    assert logits == pytest.approx(expected.logits[0].numpy(), abs=5e-3)
    assert boxes == pytest.approx(expected.pred_boxes[0].numpy(), abs=5e-4)


def test_it_needs_no_torch():
    script = (
        "import sys, numpy; sys.modules['torch'] = sys.modules['transformers'] = None\n"
        "from tests.routines.detectors.detecting import detect\n"
        "detect(numpy.zeros((48, 64, 3), 'uint8'), {'type': 'person', 'size_px': 64}, 'cat')"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
