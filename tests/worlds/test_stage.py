from contextlib import closing

import numpy as np
import pytest

from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View
from taskgaze.worlds.meshes import ball
from taskgaze.worlds.stage import Stage

VIEW = View(Lens(160, 120, np.radians(30)), 0.4, -0.3, height_m=1.6)
CENTRE_M = np.array([3.5, 1.9, 0.3])


@pytest.fixture
def stage():
    with closing(Stage()) as stage:
        stage.add(ball(0.15, sides=40), "#ff0000", CENTRE_M - (0, 0, 0.15))
        yield stage


def test_things_appear_where_the_lens_says(stage):
    rgb = stage.render(VIEW, sky="#000000")
    v_px, u_px = np.nonzero(rgb[..., 0])
    expected_px = VIEW.pixels_of_points(CENTRE_M)
    np.testing.assert_allclose([u_px.mean(), v_px.mean()], expected_px, atol=0.15)


def test_a_pybullet_without_numpy_gives_the_same_picture(stage):
    expected, photograph = stage.render(VIEW, sky="#000000"), stage.getCameraImage
    stage.getCameraImage = lambda *a, **k: [
        tuple(np.ravel(part).tolist()) for part in photograph(*a, **k)
    ]
    flat = stage.render(VIEW, sky="#000000")
    assert flat.dtype == np.uint8
    np.testing.assert_array_equal(flat, expected)
