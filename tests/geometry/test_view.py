import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from taskgaze.geometry.angles import head_axes, to_rays, wrap
from taskgaze.geometry.footprint import covers, footprint
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View

LENS = Lens(640, 480, np.radians(60))
pans, tilts = st.floats(-3, 3), st.floats(-1.1, 1.1)


def in_image(pixels_px):
    return (abs(pixels_px - LENS.centre_px) <= (320, 240)).all(axis=-1)


@given(st.floats(-100, 100))
def test_wrapping_keeps_the_direction(angle_rad):
    assert abs(wrap(angle_rad)) <= np.pi
    assert np.exp(1j * wrap(angle_rad)) == pytest.approx(np.exp(1j * angle_rad))


@given(pans, tilts)
def test_pan_is_yaw_and_tilt_is_negative_pitch(pan_rad, tilt_rad):
    reference = Rotation.from_euler("ZY", [pan_rad, -tilt_rad]).as_matrix()
    np.testing.assert_allclose(head_axes(pan_rad, tilt_rad).T, reference, atol=1e-12)


def test_projection_agrees_with_opencv():
    rays = np.random.default_rng(0).uniform((1, -1, -1), (3, 1, 1), (20, 3))
    optical = np.column_stack([-rays[:, 1], -rays[:, 2], rays[:, 0]])
    focal_px = 320 / np.tan(np.radians(30))
    matrix = np.array([[focal_px, 0, 319.5], [0, focal_px, 239.5], [0, 0, 1]])
    reference, _ = cv2.projectPoints(optical, np.zeros(3), np.zeros(3), matrix, None)
    np.testing.assert_allclose(LENS.pixels(rays), reference[:, 0])


@given(pans, tilts, st.floats(0, 639), st.floats(0, 479))
def test_a_pixel_survives_the_trip_to_an_aim_and_back(pan_rad, tilt_rad, u_px, v_px):
    view, pixel_px = View(LENS, pan_rad, tilt_rad), np.array([u_px, v_px])
    np.testing.assert_allclose(view.pixels_of_aims(view.aims_rad(pixel_px)), pixel_px, atol=1e-6)


def test_the_ground_is_met_below_the_horizon_only():
    view = View(LENS, np.pi / 2, -np.pi / 4, height_m=2.0)
    np.testing.assert_allclose(view.ground_points_m(LENS.centre_px), (0, 2), atol=1e-12)
    assert np.isnan(View(LENS, 0, 0.1, 2.0).ground_points_m(LENS.centre_px)).all()


@given(pans, tilts)
def test_the_footprint_is_the_ground_that_projects_into_the_image(pan_rad, tilt_rad):
    points_m = np.random.default_rng(1).uniform((-6, -6, 0), (6, 6, 0), (200, 3))
    patch = footprint(LENS, pan_rad, tilt_rad, 1.6)
    projected = in_image(View(LENS, pan_rad, tilt_rad, 1.6).pixels_of_points(points_m))
    assert [covers(patch, 99.0, x, y) for x, y, _ in points_m] == projected.tolist()


@pytest.mark.parametrize("aim_rad", [(0.3, 0.2), (0.8, 0.1), (0.2, 0.55), (3.0, 0.0)])
def test_the_chance_of_being_in_view_agrees_with_sampling(aim_rad):
    view, samples = View(LENS, 0.3, 0.1), np.random.default_rng(2).normal(aim_rad, 0.1, (20_000, 2))
    sampled = in_image(LENS.pixels(to_rays(samples) @ view.axes.T)).mean()
    chance = LENS.p_in_view(np.array([[0.3, 0.1]]), np.array([aim_rad]), 0.1)
    assert chance.item() == pytest.approx(sampled, abs=0.03)
