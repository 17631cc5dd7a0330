import numpy as np
from matplotlib import cbook
from PIL import Image

from tests.routines.detectors.detecting import detect


def test_it_finds_what_the_labels_name_in_a_photograph():
    portrait = Image.open(cbook.get_sample_data("grace_hopper.jpg"))
    rgb = np.full((600, 1000, 3), 200, np.uint8)
    rgb[:, 488:] = portrait
    detector = {"type": "open-vocabulary", "prompts": {"visitor": "human face"}}
    face, *others = detect(rgb, detector, "visitor", "banana")
    assert {each.label for each in (face, *others)} == {"visitor"}
    assert np.hypot(face.u_px - (488 + 265), face.v_px - 220) < 50
