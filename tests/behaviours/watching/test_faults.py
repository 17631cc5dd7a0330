"""Frames as real cameras and detectors deliver them on a bad day."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from benchmarks import watch_soak_quality
from taskgaze import Detection, Observation
from taskgaze.behaviours.watching.frames import directions_key, sightings
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View
from taskgaze.records import Measurement
from tests.watching import EXPLORE, at, controller, pans_deg, play, robot


def test_a_run_with_faulty_frames_stays_sound():
    gazes = [gaze for _, gaze in islice(watch_soak_quality.steps(), 1500)]
    assert all(map(watch_soak_quality.is_sound, gazes))
    assert len(gazes[-1].tracks) >= 5


def test_repeated_and_overtaken_frames_change_no_later_decision():
    clean, faulty, history = robot(2, others=[EXPLORE]), robot(2, others=[EXPLORE]).controller, []
    for frame in range(100):
        history.append(clean.observe(*at(frame / 2, -60)))
        gaze = clean.obey(clean.controller.step(history[-1]))
        assert [faulty.step(seen) for seen in history[:-4:-1]] == [gaze] * len(history[-3:])


@pytest.mark.parametrize("jump_s", [-30, 3600])
def test_tracking_resumes_after_the_clock_jumps(jump_s):
    watcher = robot(2)
    play(watcher, 10, lambda _: at(50, -50))
    watcher.time_s += jump_s
    *_, gaze = play(watcher, 10, lambda _: at(90, -20))[-1]
    assert sorted(pans_deg(gaze)) == pytest.approx([-20, 90], abs=1)


@pytest.mark.parametrize("count", [None, 1])
def test_a_flood_of_detections_is_bounded_and_forgotten(count):
    watcher = robot(count, others=[EXPLORE], rate_hz=5)
    play(watcher, 2, lambda _: at(10))
    pixels = np.random.default_rng(0).random((10_000, 2)) * (640, 480)
    flood = [Detection(label="person", u_px=u, v_px=v, score=0.3) for u, v in pixels]
    seen = watcher.observe(*at(10))
    gaze = watcher.obey(watcher.controller.step(replace(seen, detections=flood)))
    assert len(gaze.tracks) <= (count or 500)
    assert pans_deg(play(watcher, 20, lambda _: at(10))[-1][2]) == [pytest.approx(10, abs=1)]


def test_a_measured_direction_that_is_not_a_number_is_left_out():
    found = [Measurement((pan, 0.0), np.zeros((2, 2))) for pan in (np.nan, 0.1, np.inf)]
    seen = Observation(stamp_s=0, measurements={directions_key("cat"): found})
    (track,) = controller({"type": "track", "label": "cat"}).step(seen).tracks
    assert track.pan_rad == pytest.approx(0.1)


def test_sightings_agree_with_the_views_geometry():
    rng = np.random.default_rng(0)
    for pan_rad, tilt_rad in rng.uniform((-6, -1.5), (6, 1.5), (50, 2)):
        view, pixels_px = View(Lens(640, 480, 1.5), pan_rad, tilt_rad), rng.uniform(0, 480, (5, 2))
        found = [Detection(label="cat", u_px=u, v_px=v) for u, v in pixels_px]
        assert sightings(found, view)[:, :2] == pytest.approx(view.aims_rad(pixels_px))
