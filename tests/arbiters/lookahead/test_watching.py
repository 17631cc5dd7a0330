import numpy as np
import pytest

from benchmarks.arena import Arena, Kind, Robot, miss_share
from taskgaze import GazeController, InputError
from taskgaze.arbiters.lookahead.network import Network
from taskgaze.arbiters.lookahead.watching import SHIPPED_POLICY, load_policy
from tests.watching import at, play, robot


@pytest.mark.parametrize("count", [None, 1])
@pytest.mark.parametrize(
    "rig",
    [
        {},
        {"rate_hz": 30, "delay_frames": 6, "tilt_limits_deg": (-30, 45), "missed_share": 0.2},
        {"head_deg_s": 400, "hfov_deg": 45, "noise_px": 6},
        {"head_deg_s": 900},
    ],
)
def test_the_head_settles_on_a_lone_still_target_and_rests(count, rig):
    frames = play(robot(count, **rig), 30, lambda _: at(18, tilt_deg=8))
    goals = {(gaze.pan_rad, gaze.tilt_rad) for time_s, _, gaze in frames if time_s > 3}
    assert len(goals) == 1
    assert frames[-1][1] == pytest.approx(18, abs=3)
    assert max(pan for _, pan, _ in frames) < 21


def test_a_lone_walker_stays_near_the_middle_of_the_view():
    frames = play(robot(1), 20, lambda t: at(60 * np.sin(t / 3)))
    assert max(abs(pan - 60 * np.sin(t / 3)) for t, pan, _ in frames) < 15


def test_two_that_share_a_view_are_both_served_without_moving():
    frames = play(robot(2), 20, lambda _: at(40, 70))
    assert np.ptp([pan for time_s, pan, _ in frames if time_s > 8]) == 0
    assert frames[-1][1] == pytest.approx(55, abs=7)


def test_gaze_leaves_a_still_object_for_one_that_starts_to_move():
    def mover_deg(time_s):
        return 10 + 40 * (1 - np.cos(max(time_s - 8, 0) / 3)) * (time_s < 17) + 80 * (time_s >= 17)

    frames = play(robot(2), 17, lambda t: at(-10, mover_deg(t)))
    apart = [(abs(pan - mover_deg(t)) < 30, abs(pan + 10) < 30) for t, pan, _ in frames[130:]]
    on_mover, on_still = np.mean(apart, axis=0)
    assert on_mover > max(on_still, 0.4)


@pytest.mark.parametrize("rate_hz", [10, 60])
def test_the_head_does_not_dither_between_equal_rivals(rate_hz):
    frames = play(robot(2, rate_hz=rate_hz), 30, lambda t: at(60 + 9 * np.sin(t), -60))
    moves = np.diff([pan for _, pan, _ in frames])
    turns = np.count_nonzero(np.diff(np.sign(moves[moves != 0])))
    assert 8 < turns < 60
    assert all(gaze.winner == "person" and "person" in gaze.reason for *_, gaze in frames)


def test_it_misses_less_than_either_baseline():
    kinds = [Kind(1, "a", 5, 5), Kind(1, "b", 1, 20), Kind(3, "c", 1, 8)]
    arena = Arena(kinds, head_deg_s=80, tilt_limits_deg=(-20, 20), spread_deg=15)
    ours, *theirs = (
        np.mean([miss_share(arena, arbiter, seed, 30) for seed in range(8)])
        for arbiter in ("lookahead", "patrol", "most-to-gain")
    )
    assert ours < min(theirs)


def test_a_head_that_outruns_its_camera_does_not_sweep_past_its_targets():
    arena = Arena([Kind(4, speed_deg_s=25)], head_deg_s=900)
    ours, theirs = (
        np.mean([miss_share(arena, arbiter, seed, 15) for seed in range(6)])
        for arbiter in ("lookahead", "most-to-gain")
    )
    assert ours < 1.2 * theirs


def test_patrol_sweeps_from_limit_to_limit_at_full_speed():
    pans = [pan for _, pan, _ in play(robot(1, "patrol"), 10, lambda _: at(0))]
    assert (min(pans), max(pans)) == pytest.approx((-120, 120), abs=6)
    assert np.abs(np.diff(pans)).mean() > 0.9 * 12


def test_a_head_that_only_tilts_follows_its_target():
    tilter = Robot(Arena([Kind(1)], pan_deg=0, tilt_limits_deg=(-40, 40)))
    play(tilter, 10, lambda _: at(5, tilt_deg=35))
    assert np.degrees(tilter.pose_rad[1]) == pytest.approx(35, abs=5)


def test_a_policy_survives_saving(tmp_path):
    load_policy().save(tmp_path / "copy.npz")
    features = np.random.default_rng(0).random(load_policy().layers[0][0].shape[1])
    assert load_policy(tmp_path / "copy.npz")(features) == pytest.approx(load_policy()(features))


@pytest.mark.parametrize("fault", ["missing", "text", "cut", "shape", "nan"])
def test_a_bad_policy_file_is_named(tmp_path, fault):
    file = tmp_path / "policy.npz"
    inputs = load_policy().layers[0][0].shape[1]
    if fault in ("text", "cut"):
        file.write_bytes(b"hello" if fault == "text" else SHIPPED_POLICY.read_bytes()[:9000])
    elif fault != "missing":
        Network([(np.full((5, inputs + (fault == "shape")), np.nan), np.zeros(5))]).save(file)
    scenario = Arena([Kind(1)]).scenario({"type": "lookahead", "watching_policy": file})
    with pytest.raises(InputError, match=r"policy\.npz"):
        GazeController(scenario)
