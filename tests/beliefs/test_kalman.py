import numpy as np
import pytest
from filterpy.kalman import KalmanFilter
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import truncnorm

from taskgaze.beliefs import kalman
from taskgaze.beliefs.quadrature import WEIGHTS, spread_points


def covariance(rng, size):
    root = rng.normal(size=(size, size))
    return root @ root.T + 0.01 * np.eye(size)


@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(1, 3))
def test_it_agrees_with_filterpy(seed, states, measured):
    rng = np.random.default_rng(seed)
    reference = KalmanFilter(states, measured)
    reference.x, reference.P = mean, spread = rng.normal(size=states), covariance(rng, states)
    reference.F, reference.Q = rng.normal(size=(states, states)), covariance(rng, states)
    reference.H, reference.R = rng.normal(size=(measured, states)), covariance(rng, measured)
    for seen in rng.normal(size=(5, measured)):
        reference.predict()
        reference.update(seen)
        mean, spread = reference.F @ mean, kalman.propagate(spread, reference.F, reference.Q)
        innovation = seen - reference.H @ mean
        mean, spread = kalman.update(mean, spread, innovation, reference.H, reference.R)
    np.testing.assert_allclose(mean, reference.x, rtol=1e-7, atol=1e-9)
    np.testing.assert_allclose(spread, reference.P, rtol=1e-7, atol=1e-9)


def test_the_covariance_stays_valid_through_100_000_nearly_exact_measurements():
    mean, spread = np.zeros(2), np.eye(2) * 1e4
    motion, drift = np.array([[1.0, 0.1], [0.0, 1.0]]), np.diag([0.0, 1e-6])
    position, noise, innovation = np.array([[1.0, 0.0]]), np.array([[1e-14]]), np.zeros(1)
    for _ in range(100_000):
        spread = kalman.propagate(spread, motion, drift)
        mean, spread = kalman.update(mean, spread, innovation, position, noise)
    assert (spread == spread.T).all()
    assert np.linalg.eigvalsh(spread).min() > 0


@pytest.mark.parametrize(("low", "high"), [(-1.0, 0.5), (1.0, np.inf), (-np.inf, -3.0)])
def test_truncation_agrees_with_scipy(low, high):
    spread = np.array([[4.0, 1.0], [1.0, 1.0]])
    mean, after = kalman.truncate(np.zeros(2), spread, np.array([1.0, 0.0]), low, high)
    reference = truncnorm(low / 2, high / 2, scale=2)
    assert (mean[0], after[0, 0]) == pytest.approx((reference.mean(), reference.var()))
    assert mean[1] == pytest.approx(mean[0] / 4)


def test_a_bound_that_the_belief_rules_out_moves_it_without_breaking_it():
    mean, after = kalman.truncate(np.zeros(2), np.eye(2) * 1e-6, np.ones(2), 5.0, 7.4)
    assert (mean > 0).all()
    assert np.linalg.eigvalsh(after).min() > 0


@given(st.integers(0, 10**6))
def test_the_quadrature_has_the_gaussians_moments(seed):
    rng = np.random.default_rng(seed)
    mean, spread = rng.normal(size=2), covariance(rng, 2)
    points = spread_points(mean, spread)
    np.testing.assert_allclose(WEIGHTS @ points, mean, atol=1e-9)
    np.testing.assert_allclose(np.cov(points.T, aweights=WEIGHTS, bias=True), spread, atol=1e-9)
