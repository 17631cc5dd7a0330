import numpy as np
import pytest
from scipy.stats import chi2

from taskgaze.beliefs.ground import lane as lanes
from taskgaze.beliefs.ground import tracks, unseen
from taskgaze.beliefs.ground.stride import Stride
from taskgaze.geometry.footprint import EVERYWHERE
from tests.walking import walk_through

NOISE = np.eye(2)[None] * 0.01
LEFT_HALF = np.array([[0.0, 1.0, 0.0]])


def sight(known, *places_m, patch=EVERYWHERE, first_id=0):
    seen_m = np.array(places_m, float).reshape(-1, 2)
    return tracks.correct(known, seen_m, NOISE.repeat(len(seen_m), 0), patch, 5.0, 0.9, first_id)


def assert_honest(squared_errors, dimensions):
    low, high = chi2.interval(0.999, dimensions * len(squared_errors))
    assert low < np.sum(squared_errors) < high


def test_predicted_tracks_have_the_moments_of_sampled_walks():
    rng, known = np.random.default_rng(0), sight(tracks.no_tracks(0), (4.5, 1.0))
    places = rng.normal((4.5, 1.0), 0.1, (200_000, 2)) @ (1, 1j)
    for turn_rad in (0.26, 0.0, -0.26, 0.0, 0.0):
        known = tracks.predict(known, Stride(turn_rad, 0.39, 0.0, 0.15**2, 0.1**2))
        places *= np.exp(-1j * rng.normal(turn_rad, 0.15, len(places)))
        places -= rng.normal((0.39, 0.0), 0.1, (len(places), 2)) @ (1, 1j)
    sampled = np.array([places.real, places.imag])
    np.testing.assert_allclose(known.means_m[0], sampled.mean(axis=1), atol=0.01)
    np.testing.assert_allclose(known.covariances_m2[0], np.cov(sampled), atol=0.015)


def test_sightings_join_their_own_tracks_or_start_new_ones():
    known = sight(tracks.no_tracks(0), (2.0, 0.5), (2.0, -0.5))
    known = sight(known, (4.0, 0.0), (2.0, -0.4), (2.1, 0.5), first_id=2)
    assert known.ids.tolist() == [0, 1, 2]
    np.testing.assert_allclose(known.means_m, [(2.05, 0.5), (2.0, -0.45), (4.0, 0.0)])


def test_looking_and_not_seeing_gives_up_only_what_was_in_view():
    known = sight(tracks.no_tracks(0), (2.0, 1.0), (2.0, -1.0))
    for _ in range(4):
        known = sight(known, patch=LEFT_HALF)
    assert known.ids.tolist() == [1]


def test_a_track_at_the_border_of_an_empty_view_moves_out_of_it():
    known = sight(sight(tracks.no_tracks(0), (2.0, 0.0)), patch=LEFT_HALF)
    assert known.means_m[0, 1] < -0.04


def test_cleared_ground_passes_under_the_walker_and_unseen_ground_follows():
    ground = unseen.clear(unseen.all_unseen(), EVERYWHERE, 5.0, 1.0)
    for _ in range(6):
        ground = unseen.predict(ground, Stride(0.0, 0.39, 0.0, 0.0, 0.0))
    straight_ahead = ground[:, len(unseen.LEFT_M) // 2]
    assert np.interp(0.5, straight_ahead, unseen.AHEAD_M) == pytest.approx(5 - 6 * 0.39, abs=0.2)


@pytest.mark.parametrize(("paved", "sign"), [(True, -1), (False, 1)])
def test_a_look_that_misses_the_edge_still_tells_which_side_of_it_the_eye_fell(paved, sign):
    before = lanes.Lane(np.zeros(3), np.diag([0.3, 0.2, 0.0]) ** 2)
    after = lanes.see_ground(before, 2.5, 1.2, paved, 1.2)
    assert sign * after.mean[0] > 0.05
    assert after.covariance[1, 1] < before.covariance[1, 1]


@pytest.mark.parametrize("bend_per_m", [0.0, 0.05])
def test_the_filters_errors_match_their_covariances_on_real_walks(bend_per_m):
    """One sample from each walk, so that the samples are independent."""
    of_edges, of_objects = [], []
    for seed in range(250):
        settings = f"world.steps={12 + seed % 9}", f"world.bend_per_m={bend_per_m}"
        steps = walk_through("walk-paper", seed, *settings, arbiter="round-robin")
        for world, _, _, gaze in steps:
            if world.walker.steps == 6 + seed % 6:
                edge, *objects = gaze.tracks
                of_edges.append(edge_error(world, edge.position_m))
                of_objects += [object_error(world, each) for each in objects[:1]]
                break
    assert_honest(of_edges, 1)
    assert_honest(of_objects, 2)


def edge_error(world, believed):
    pose = world.walker.path[-1]
    place = complex(pose.from_base(np.asarray(complex(*believed.value))))
    _, across_m = world.walker.street.locate(place, pose.along_m + 2.5)
    return (abs(across_m) - 1.2) ** 2 / np.trace(believed.covariance)


def object_error(world, track):
    places = world.walker.path[-1].to_base(getattr(world.walker.street, track.label))
    errors = np.column_stack([places.real, places.imag]) - track.position_m.value
    return (errors @ np.linalg.inv(track.position_m.covariance) * errors).sum(axis=1).min()
