import cv2
import numpy as np
import pytest

from taskgaze.search import Verdict, load_searcher
from taskgaze.search.models.tracing import MARKER_S, trace
from tests.search.displays import CENTRE, DEGREE_PX, answer, blank, curve, found_at, wavy


def traced(image, start=CENTRE):
    return list(load_searcher("curve-tracing")(image, 2, start))


def test_tracing_time_grows_in_step_with_the_length_though_the_ends_are_equally_far():
    lengths_px, times_s = [], []
    for swing_px in (0, 25, 50, 75):
        x_px = np.arange(60, 451)
        line = np.column_stack([x_px, 190 + swing_px * np.sin((x_px - 60) / 390 * 4 * np.pi)])
        looks = traced(curve(blank(0), line), line[0])
        assert found_at(looks, line[-1], 12) == 1
        lengths_px.append(np.hypot(*np.diff(line, axis=0).T).sum())
        times_s.append(looks[0].duration_s)
    assert (np.diff(times_s) > 0).all()
    assert np.corrcoef(lengths_px, times_s)[0, 1] > 0.99


def test_a_near_neighbour_slows_it():
    def time_s(gap_px):
        image = curve(
            curve(blank(0), [(60, 100), (450, 100)]), [(60, 100 + gap_px), (450, 100 + gap_px)]
        )
        return trace(image, np.array([60.0, 100.0]), DEGREE_PX).reached_s[-1]

    assert time_s(20) > 2 * time_s(120)


@pytest.mark.parametrize("seed", range(12))
def test_the_eye_goes_to_the_end_of_the_joined_curve_across_another(seed):
    rng = np.random.default_rng(seed)
    own = wavy(CENTRE, rng.uniform(0, 360), 175, rng.uniform(0, 6))
    along = own[91] - own[89]
    across = np.degrees(np.arctan2(along[1], along[0])) + rng.uniform(50, 130)
    other = wavy(np.zeros(2), across, 140, swing_rad=0.1)
    other += own[90] - other[70]
    image = curve(curve(blank(0), own), other)
    cv2.circle(image, (256, 192), 6, (255, 255, 255), cv2.FILLED)
    looks = traced(image)
    assert found_at(looks, own[-1], 14) == 1
    on_region = [looks[1].region[round(y), round(x)] for x, y in (own[40], own[140], other[5])]
    assert on_region == [True, True, False]


def test_a_marker_is_found_first_which_takes_longer():
    lines = [wavy(np.add(CENTRE, (side * 40, 0)), 90 - side * 90, 190) for side in (1, -1)]
    image, red = curve(curve(blank(0), lines[0]), lines[1]), (255, 40, 40)
    marks = [(CENTRE, red), (lines[0][0], (40, 255, 40)), (lines[1][0], red)]
    for place, colour in marks:
        cv2.circle(image, place.round().astype(int).tolist(), 6, colour, cv2.FILLED)
    marker = cv2.circle(blank(0, (17, 17)), (8, 8), 6, red, cv2.FILLED)
    looks = list(load_searcher("curve-tracing", template=marker)(image, 2))
    assert found_at(looks, lines[1][-1], 14) == 1
    later_s = looks[0].duration_s - traced(image, lines[1][0])[0].duration_s
    assert later_s == pytest.approx(MARKER_S, abs=0.03)


def test_a_loop_is_traced_once_and_a_start_on_no_curve_finds_none():
    ring = cv2.circle(blank(255), (256, 92), 90, (0, 0, 0), 2)
    steps = len(trace(ring, np.array([256.0, 182.0]), DEGREE_PX).points_px)
    assert 2 * steps == pytest.approx(2 * np.pi * 90, rel=0.15)
    assert answer(traced(ring, (400, 300)))[0] is Verdict.NOT_HERE
