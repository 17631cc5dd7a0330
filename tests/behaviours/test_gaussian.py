import numpy as np
import pytest

from taskgaze.behaviours import GaussianStakes
from taskgaze.geometry.lens import Lens

LENS = Lens(640, 480, np.radians(60))


def stakes(**more):
    means_rad = np.radians([(0, 0), (30, 0), (90, 0)])  # inside, on the edge, outside
    return GaussianStakes(LENS, "abc", means_rad, np.full(3, 4.0), np.square, 0.01, **more)


def test_a_look_resets_each_thing_by_its_chance_of_being_seen():
    after = stakes().after_look(np.zeros(2), 1.0)
    assert after.loss_per_s(np.array([2.0]))[0] == pytest.approx([4, (4 + 49) / 2, 49])


def test_looks_compose():
    after = stakes().after_look(np.zeros(2), 1.0).after_look(np.radians([90, 0]), 2.0)
    assert after.loss_per_s(np.array([1.0]))[0] == pytest.approx([9, (9 + 64) / 2, 1])


def test_a_velocity_carries_the_aim_and_then_fades():
    moving = stakes(velocity_rad_s=np.array([0.1, 0.0]), memory_s=2.0)
    assert moving.aims_rad(0.01)[0] == pytest.approx([0.001, 0], abs=1e-5)
    assert moving.after_look(np.zeros(2), 50.0).aims_rad(0.0)[0] == pytest.approx([0.2, 0])
