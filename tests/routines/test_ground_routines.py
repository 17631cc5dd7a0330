from contextlib import closing

import numpy as np
import pytest

from taskgaze.geometry.angles import to_aims, wrap
from taskgaze.geometry.view import View
from taskgaze.routines import Frame
from taskgaze.routines.perception import Perception
from taskgaze.scenario import Stream, load_scenario
from taskgaze.worlds.meshes import ball, box
from taskgaze.worlds.stage import Stage
from taskgaze.worlds.walk.plan import COLOURS
from tests.walking import walk_through

CONTEXT = load_scenario("walk").context(0, Stream.AGENT)
SHAPES = {"litter": box(0.2, 0.12, 0.1), "obstacles": ball(0.22)}


def measure(label, places_m, fixation_m):
    pan_rad, tilt_rad = to_aims(np.array([*fixation_m, -1.5]))
    with closing(Stage()) as stage:
        for index, place_m in enumerate(places_m):
            stage.add(SHAPES[label], COLOURS[label], (*place_m, 0), yaw_rad=0.7 + index)
        rgb = stage.render(View(CONTEXT.camera.lens, pan_rad, tilt_rad, 1.6))
    seen = Perception(CONTEXT).observe(Frame(rgb, 0.0, pan_rad, tilt_rad))
    return sorted(each.value for each in seen.measurements[label])


@pytest.mark.parametrize("label", SHAPES)
@pytest.mark.parametrize("bearing_rad", [-0.9, 0.0, 0.5])
@pytest.mark.parametrize("aside_m", [0.0, 0.5])
def test_an_object_at_3_m_is_placed_within_5_cm(label, bearing_rad, aside_m):
    x_m, y_m = 3 * np.cos(bearing_rad), 3 * np.sin(bearing_rad)
    [found_m] = measure(label, [(x_m, y_m)], (x_m, y_m + aside_m))
    assert np.hypot(found_m[0] - x_m, found_m[1] - y_m) < 0.05


def test_an_obstacle_half_out_of_view_is_still_placed():
    np.testing.assert_allclose(
        measure("obstacles", [(1.5, 0.6)], (1.5, 0)), [(1.5, 0.6)], atol=0.05
    )


def test_obstacles_that_overlap_in_the_image_are_told_apart():
    places_m = [(2.6, 0.0), (3.1, 0.25)]
    np.testing.assert_allclose(measure("obstacles", places_m, (2.8, 0.1)), places_m, atol=0.05)


@pytest.mark.parametrize("label", SHAPES)
def test_nothing_is_reported_beyond_sight(label):
    assert measure(label, [(5.5, 0.0)], (5.0, 0.0)) == []


def test_edges_and_ground_are_measured_truly_along_real_walks():
    offsets_m, turns_rad, ground_checks = [], [], []
    for seed in range(2):
        for world, _, seen, _ in walk_through(
            "walk", seed, "world.steps=40", arbiter="round-robin"
        ):
            pose, street = world.walker.path[-1], world.walker.street

            def locate(value, pose=pose, street=street):
                return street.locate(complex(pose.from_base(complex(*value[:2]))), pose.along_m + 2)

            for edge in seen.measurements["pavement"]:
                along_m, across_m = locate(edge.value)
                true_rad = street.place(along_m)[1] + np.pi * (across_m > 0) - pose.yaw_rad
                offsets_m.append(abs(across_m) - 1.2)
                turns_rad.append(wrap(edge.value[2] - true_rad))
            for label in ("paved", "unpaved"):
                across_m = [locate(each.value)[1] for each in seen.measurements.get(label, ())]
                ground_checks += [(abs(y) < 1.2) == (label == "paved") for y in across_m]
    assert len(offsets_m) > 20
    assert np.abs(offsets_m).max() < 0.08
    assert np.abs(turns_rad).max() < 0.15
    assert np.mean(ground_checks) > 0.98
