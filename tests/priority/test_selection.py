import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taskgaze.priority import scanpath
from taskgaze.priority.selection import WinnerTakeAll

SHAPE = (480, 640)


def bumps(*peaks):
    y, x = np.indices(SHAPE)
    return sum(h * np.exp(-((x - u) ** 2 + (y - v) ** 2) / 500) for u, v, h in peaks).astype("f")


def points(path):
    return np.array([(each.x_px, each.y_px) for each in path])


def test_the_network_fires_when_its_equation_stepped_in_time_does():
    network, priority, step_s = WinnerTakeAll(), np.array([0.2, 0.7, 0.69]), 1e-4
    volts, time_s = np.zeros(3), 0.0
    while volts.max() < 1:
        current = network.resting_current + network.gain * priority
        volts, time_s = (
            volts + step_s * (current - volts) / network.time_constant_s,
            time_s + step_s,
        )
    assert network.fire(priority) == (volts.argmax(), pytest.approx(time_s, abs=1e-3))


def test_peaks_are_visited_from_the_highest_and_weaker_ones_take_longer():
    peaks = [(100, 100, 1.0), (540, 380, 0.7), (520, 90, 0.4), (90, 400, 0.1)]
    path = scanpath(bumps(*peaks), SHAPE, 5)
    assert (path[0].x_px, path[0].y_px) == (319.5, 239.5)
    assert points(path[1:]) == pytest.approx(np.array(peaks)[:, :2], abs=4)
    durations_s = [each.duration_s for each in path[:4]]
    assert durations_s == sorted(set(durations_s))


def test_gaze_returns_to_a_peak_only_after_the_inhibition_has_held():
    path = scanpath(bumps((100, 100, 1.0)), SHAPE, 12)
    visits = np.flatnonzero(np.hypot(*(points(path) - 100).T) < 10)
    assert sum(each.duration_s for each in path[visits[0] : visits[1]]) > 0.9


@settings(max_examples=25)
@given(st.integers(1, 3000), st.integers(1, 3000), st.sampled_from([0.0, 1e-20, 1.0]))
def test_fixations_stay_on_any_image_and_last_as_peoples_do(rows, columns, scale):
    priority = np.random.default_rng(0).random((7, 9), np.float32) * np.float32(scale)
    path = scanpath(priority, (rows, columns), 6)
    assert ((points(path) >= 0) & (points(path) <= (columns - 1, rows - 1))).all()
    assert all(0.15 < each.duration_s < 0.45 for each in path)
