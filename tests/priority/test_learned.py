"""The shipped readouts on the real backbones, which scripts/fetch_test_models.py downloads."""

import shutil
from pathlib import Path

import cv2
import matplotlib as mpl
import numpy as np
import pytest

from taskgaze import InputError
from taskgaze.priority import load_model, read_image
from taskgaze.priority.fitted import SHIPPED
from taskgaze.priority.learned.pretrained import model_folder
from taskgaze.priority.learned.views import framings
from tests.priority.displays import clutter, finds, peak_px
from tests.priority.test_loading import AWKWARD, assert_is_density

PORTRAIT = read_image(Path(mpl.get_data_path(), "sample_data", "grace_hopper.jpg"))


@pytest.fixture(scope="module")
def scene():
    image = clutter(0)
    image[40:280, 400:605] = cv2.resize(PORTRAIT, (205, 240), interpolation=cv2.INTER_AREA)
    return image


def test_free_viewing_goes_to_a_face_that_itti_koch_passes_over(scene):
    face = np.s_[88:172, 468:544]
    assert load_model("learned")(scene)[face].sum() > 5 * load_model("itti-koch")(scene)[face].sum()


def test_words_that_it_was_not_fitted_on_steer_the_map():
    for_hat, for_flag = (load_model("learned", target=each)(PORTRAIT) for each in ("hat", "flag"))
    hat, flag = np.s_[:160, 150:380], np.s_[:380, :170]
    assert for_hat[hat].max() == for_hat.max()
    assert for_hat[hat].sum() > 5 * for_flag[hat].sum()
    assert for_flag[flag].sum() > 5 * for_hat[flag].sum()


def test_a_template_draws_the_map_whether_it_is_a_copy_or_only_alike(scene):
    assert finds(load_model("learned", template=scene[330:400, 90:160])(scene), (125, 365))
    tie = np.s_[170:230, 470:540]
    larger = cv2.resize(scene[tie], None, fx=1.6, fy=1.6)[:, ::-1]
    elsewhere = load_model("learned", template=scene[330:400, 90:160])(scene)
    assert load_model("learned", template=larger)(scene)[tie].sum() > 3 * elsewhere[tie].sum()


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_search_of_an_awkward_image_gives_a_density():
    swatch = load_model("learned", template=AWKWARD["one pixel"])
    for image in (AWKWARD[key] for key in ("black", "one pixel", "very wide")):
        assert_is_density(swatch(image), image.shape)
    words = load_model("learned", target="水筒 " + "very " * 30)
    assert_is_density(words(AWKWARD["one row"]), AWKWARD["one row"].shape)


def test_more_centre_bias_moves_mass_to_the_middle(scene):
    low, high = (load_model("learned", centre_bias=bias)(scene) for bias in (0, 3))
    assert high[160:320, 213:427].sum() > 1.3 * low[160:320, 213:427].sum()


def test_a_backbone_in_a_folder_gives_the_same_map(tmp_path, scene):
    shutil.copytree(model_folder("facebook/dinov2-small"), tmp_path / "dino")
    assert np.array_equal(
        load_model("learned", backbone=str(tmp_path / "dino"))(scene), load_model("learned")(scene)
    )


def test_wrong_weights_are_named(tmp_path):
    for settings, message in [
        ({"weights": SHIPPED / "learned-text.safetensors"}, "was fitted for a target in words"),
        ({"weights": SHIPPED / "aim.npz"}, "not a file that"),
        ({"weights": tmp_path / "none"}, "none: "),
        ({"backbone": str(tmp_path)}, "cannot load the model"),
        ({"backbone": str(tmp_path / "a" / "b")}, "is not a folder"),
    ]:
        with pytest.raises(InputError, match=message):
            load_model("learned", **settings)


def test_a_framing_moves_fixations_with_the_picture():
    image = np.zeros((300, 400, 3), np.uint8)
    image[160, 190] = 255
    for framing in framings(image.shape, np.random.default_rng(0)):
        view = framing.image(image)
        place = framing.places(np.array([190.5 / 400, 160.5 / 300]))
        assert place * view.shape[1::-1] - 0.5 == pytest.approx(peak_px(view[..., 0]), abs=1.5)
