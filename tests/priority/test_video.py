from dataclasses import replace

import numpy as np
import pytest

from taskgaze import Odometry
from taskgaze.geometry.view import View
from taskgaze.priority import load_model
from taskgaze.priority.ego_motion import homography
from taskgaze.priority.peaks import find_peaks
from tests.priority.displays import LENS, clutter, room_view, with_visitor

ROOM = clutter(5, (400, 720))


def strongest(name, *frames):
    model = load_model(name)
    return [find_peaks(model.next_frame(*frame), frame[1]) for frame in frames][-1][0]


def test_the_homography_follows_a_direction_through_turns_of_the_head_and_the_base():
    last, now = View(LENS, 0.1, -0.2), View(LENS, 0.3, 0.1, odometry=Odometry(yaw_rad=-0.15))
    before = (last.pixels_of_aims(np.array([0.2, -0.05])) + 0.5) / (320, 240)
    after = (now.pixels_of_aims(np.array([0.35, -0.05])) + 0.5) / (320, 240)
    moved = homography(last, now) @ (*before, 1)
    assert moved[:2] / moved[2] == pytest.approx(after)


@pytest.mark.parametrize("name", ["itti-koch", "surprise"])
@pytest.mark.parametrize("turn_deg", [0, 5])
def test_what_moves_stands_out_even_while_the_head_turns(name, turn_deg):
    frames = room_view(with_visitor(ROOM, 15), -turn_deg), room_view(with_visitor(ROOM, 17), 0)
    peak = strongest(name, *frames)
    assert np.degrees([peak.bearing_rad, peak.tilt_rad]) == pytest.approx([16, 0], abs=4)
    assert peak.strength > 0.08


@pytest.mark.parametrize("pose_error_deg", [0, 1.5])
def test_the_heads_own_turn_is_not_motion(pose_error_deg):
    rgb, view = room_view(ROOM, 5, 2)
    reported = replace(view, pan_rad=view.pan_rad + np.radians(pose_error_deg))
    still = load_model("itti-koch").evidence(rgb).sum()
    told, untold = load_model("itti-koch"), load_model("itti-koch")
    told.next_frame(*room_view(ROOM, 0))
    untold.next_frame(room_view(ROOM, 0)[0])
    assert told.next_frame(rgb, reported).sum() < 1.1 * still
    assert untold.next_frame(rgb).sum() > 2 * still


def test_a_change_of_exposure_or_sensor_noise_is_not_flicker():
    rgb, view = room_view(ROOM, 0)
    noisy = np.clip(0.8 * rgb + np.random.default_rng(0).normal(0, 4, rgb.shape), 0, 255)
    assert strongest("itti-koch", (rgb, view), (noisy.astype(np.uint8), view)).strength < 0.05


@pytest.mark.parametrize("name", ["itti-koch", "surprise"])
def test_a_jump_to_another_view_or_size_starts_afresh(name):
    model, (rgb, view) = load_model(name), room_view(ROOM, 0)
    for earlier in [(rgb[::-1], replace(view, pan_rad=3.0)), (clutter(0), view)]:
        model.next_frame(*earlier)
        assert model.next_frame(rgb, view) == pytest.approx(model.evidence(rgb), abs=0.02)
