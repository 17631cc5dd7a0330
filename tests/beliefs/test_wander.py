import numpy as np
import pytest
from filterpy.common import van_loan_discretization
from filterpy.kalman import KalmanFilter
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.arena import Arena, Kind, paths, pixel
from taskgaze.beliefs import cloud, wander
from taskgaze.beliefs.tracker import Tracker
from taskgaze.beliefs.window import shows, window
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.reach import Reach
from taskgaze.geometry.view import View

MODEL = np.array([0.2, 1.5, 0.01])


def test_the_filter_agrees_with_filterpy():
    rng, state = np.random.default_rng(0), np.zeros(5)
    wander.begin(state, MODEL, 0.3, 0.0)
    reference = KalmanFilter(2, 1)
    reference.x, reference.P = np.array([0.3, 0.0]), np.diag([0.01**2, 0.2**2])
    reference.H, reference.R = np.array([[1.0, 0.0]]), np.array([[0.01**2]])
    drift, gain = np.array([[0, 1], [0, -1 / 1.5]]), np.array([[0], [0.2 * np.sqrt(2 / 1.5)]])
    for dt_s in rng.choice([1e-4, 0.03, 0.5, 4.0], 30):
        reference.F, reference.Q = van_loan_discretization(drift, gain, dt_s)
        reference.predict()
        reference.update(found := reference.x[0] + 0.01 * rng.normal())
        likelihood = wander.correct(state, MODEL, dt_s, found, 0.0)
        assert state == pytest.approx([*reference.x, *reference.P.flat[[0, 1, 3]]], rel=1e-4)
        assert likelihood == pytest.approx(
            reference.log_likelihood + np.log(2 * np.pi) / 2, abs=1e-4
        )


def test_a_hundred_thousand_cycles_of_tiny_noise_keep_the_covariance_positive():
    model, state = np.array([0.2, 7.0, 1e-9]), np.zeros(5)
    wander.begin(state, model, 0.0, 0.0)
    for _ in range(100_000):
        wander.correct(state, model, 1 / 30, 0.0, 0.0)
    assert state[2] > 0
    assert state[2] * state[4] > state[3] ** 2


def test_a_cloud_spreads_as_the_filter_predicts():
    rng, samples = np.random.default_rng(0), np.zeros((20_000, 5))
    state = np.array([0.1, 0.3, 1e-4, 2e-4, 1e-2])
    cloud.draw(samples, 0, state, cloud.shocks(rng, 1, len(samples))[0])
    for noise in cloud.shocks(rng, 10, len(samples)):
        cloud.drift(samples, 0, MODEL, 0.2, noise)
    moments = [*samples[:, [0, 2]].mean(axis=0), *np.cov(samples[:, [0, 2]].T).flat[[0, 1, 3]]]
    assert moments == pytest.approx(wander.predict(state, MODEL, 2.0), rel=0.05)


@pytest.mark.parametrize("sds", [(1, 0.01), (1, 0.3), (1, 1), (0.4, 0.4), (3, 1)])
def test_the_chance_of_being_off_agrees_with_sampling(sds):
    errors = np.random.default_rng(0).normal(0, sds, (100_000, 2))
    sampled = (np.hypot(*errors.T) > 1).mean()
    assert wander.p_beyond(1.0, *np.square(sds)) == pytest.approx(sampled, abs=0.015)


@given(st.floats(-7, 7), st.floats(-1.57, 1.57), st.sampled_from([10, 60, 150]))
def test_every_test_of_being_in_view_agrees_with_a_projection(pan_rad, tilt_rad, hfov_deg):
    lens, pose = Lens(640, 480, np.radians(hfov_deg)), (pan_rad, tilt_rad)
    aims = (pose + np.random.default_rng(0).normal(0, lens.hfov_rad / 2, (100, 2))).clip(-9, 9)
    aims[:, 1] = aims[:, 1].clip(-1.57, 1.57)
    shown = window(*pose, np.tan(lens.hfov_rad / 2), np.tan(lens.vfov_rad / 2))
    compiled = [shows(shown, *aim) for aim in aims]
    assert compiled == Reach(lens, ((0, 0), (0, 0))).shows(np.array(pose), aims).tolist()
    # The projection's edges lie half a pixel away.
    assert np.mean(np.equal(compiled, [bool(pixel(pose, a, hfov_deg)) for a in aims])) > 0.97


@pytest.mark.parametrize(("memory_s", "noise_deg"), [(1.0, 0.3), (7.0, 0.9)])
def test_the_tracker_learns_how_things_move_and_how_noisy_they_look(memory_s, noise_deg):
    rng, lens = np.random.default_rng(0), Lens(640, 480, np.radians(60))
    tracker = Tracker(Reach(lens, ((-2, 2), (0, 0))), np.radians(10), 1, rng)
    for aims in paths(Arena([Kind(1)], memory_s=memory_s, pan_deg=1e4), 0, 100)[1]:
        found = np.append(aims + rng.normal(0, np.radians(noise_deg), 2), [[0, 0]], axis=1)
        tracker.update(View(lens, aims[0, 0], 0.0), 0.1, found, [None])
    speed, memory, noise = tracker.models[0, tracker.best[0]]
    assert np.degrees(noise) == pytest.approx(noise_deg)
    assert np.degrees(speed) ** 2 / memory == pytest.approx(100 / memory_s, rel=0.6)
