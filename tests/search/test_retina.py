import cv2
import numpy as np
import pytest

from taskgaze.search import Scene, Trail
from taskgaze.search.retina import cumulative, retina_transform, two_resolution

NOISE = np.random.default_rng(0).integers(0, 256, (201, 403, 3), np.uint8)
SCENE = Scene(NOISE, degree_px=10.0, start_px=np.array([50.0, 100.0]))
FIRST = Trail(SCENE, SCENE.start_px[None])
SECOND = FIRST.then(np.array([350.0, 100.0]))


def detail(rgb, x_px):
    """The contrast between neighbouring pixels there, as a share of the image's own."""
    seen, own = (
        np.diff(each[94:107, x_px - 6 : x_px + 7].astype(float), axis=1).std()
        for each in (rgb, NOISE)
    )
    return seen / own


def test_detail_falls_with_distance_from_the_fixation():
    seen = retina_transform(FIRST)
    assert (seen[100, 50] == NOISE[100, 50]).all()
    details = [detail(seen, x_px) for x_px in (50, 65, 90, 150, 350)]
    assert details[0] > 0.7
    assert (np.diff(details) < 0).all()


def test_resolution_halves_at_two_and_a_half_degrees():
    half = cv2.pyrUp(cv2.pyrDown(NOISE), None, NOISE.shape[1::-1])
    assert retina_transform(FIRST)[100, 75] == pytest.approx(half[100, 75], abs=1)


@pytest.mark.parametrize(
    ("retina", "remembers"), [(retina_transform, False), (cumulative, True), (two_resolution, True)]
)
def test_only_the_cumulative_forms_keep_what_was_fixated_before(retina, remembers):
    seen = retina(SECOND)
    assert detail(seen, 350) > 0.7 > 0.1 > detail(seen, 200)
    assert (detail(seen, 50) > 0.7) == remembers


def test_the_two_resolution_form_has_nothing_in_between():
    seen = two_resolution(FIRST)
    assert detail(seen, 75) == 1
    assert detail(seen, 105) == pytest.approx(detail(seen, 350), rel=0.7)
