"""`revisit`, `explore` and `look_at`."""

import numpy as np
import pytest

from benchmarks.arena import Arena, Kind, Robot, paths, pixel
from taskgaze import InputError, LookRequest, Observation, Odometry, RequestState
from tests.watching import EXPLORE, at, controller, pans_deg, play, revisit, robot

TILTS = {"tilt_limits_deg": (-30, 45)}


def longest_gaps_s(arena, places, arbiter="lookahead"):
    kinds, frames = paths(arena, 0, 45)
    watcher, seen_s = Robot(arena, arbiter), [[0.0] for _ in places]
    for aims_rad in frames:
        for place, times_s in zip(places, seen_s, strict=True):
            if pixel(watcher.pose_rad, np.radians([place["pan_deg"], place["tilt_deg"]]), 60):
                times_s.append(watcher.time_s)
        watcher.step([kind.label for kind in kinds], aims_rad)
    return [np.diff([*times_s, watcher.time_s]).max() for times_s in seen_s]


@pytest.mark.parametrize(
    ("places", "rig"),
    [
        ([revisit(110, 4)], {}),
        ([revisit(-140, 2)], {"rate_hz": 30, "delay_frames": 7}),
        ([revisit(100, 9, 55)], {"head_deg_s": 45, "rate_hz": 5}),
        ([revisit(120, 5), revisit(-120, 7), revisit(0, 6, 50)], {"delay_frames": 2}),
    ],
)
def test_deadlines_are_kept_among_important_rivals(places, rig):
    arena = Arena([Kind(8, importance=20)], others=places, pan_deg=120, **TILTS, **rig)
    for place, gap_s in zip(places, longest_gaps_s(arena, places), strict=True):
        assert gap_s <= place["every_s"]


def test_a_deadline_leaves_the_head_with_a_lone_target_most_of_the_time():
    frames = play(robot(1, others=[revisit(90, 8)]), 40, lambda _: at(-20))
    assert np.mean([abs(pan + 20) < 30 for _, pan, _ in frames]) > 0.75


def test_a_place_stays_put_when_the_base_turns():
    gaze = controller(revisit(70, 0.1)).step(Observation(stamp_s=0, odometry=Odometry(yaw_rad=2)))
    assert gaze.pan_rad == pytest.approx(np.radians(70) - 2)


@pytest.mark.parametrize(
    ("place", "field"), [(revisit(155, 4), "pan"), (revisit(0, 4, 30), "tilt")]
)
def test_a_place_out_of_reach_is_refused(place, field):
    with pytest.raises(InputError, match=f"behaviours.0.{field}_deg: the head cannot"):
        controller(place)


@pytest.mark.parametrize("seed", range(3))
def test_a_newcomer_is_found_far_from_a_crowd(seed):
    arena = Arena([Kind(1, importance=3, counted=False)], others=[EXPLORE], **TILTS)

    def scene(time_s):
        crowd = [90 + 25 * np.sin(0.5 * time_s + k) for k in range(6)]
        return at(*crowd, *[-115] * int(time_s > 10))

    frames = play(Robot(arena, seed=seed), 28, scene)
    assert any(min(pans_deg(gaze), default=0) < -110 for *_, gaze in frames)


def test_with_no_detector_pointing_counts_as_looking():
    gaze_controller, pan_rad, pans_rad = controller(EXPLORE), 0.0, []
    for frame in range(100):
        gaze = gaze_controller.step(Observation(stamp_s=frame / 10, pan_rad=pan_rad))
        pans_rad.append(pan_rad := np.clip(gaze.pan_rad, pan_rad - 0.2, pan_rad + 0.2))
    assert min(pans_rad) < -1.7 < 1.7 < max(pans_rad)


def ask(asked, *requests, frames=60):
    return [asked.step(*at(0, 15, -20), requests=requests) for _ in range(frames)]


@pytest.mark.parametrize("arbiter", ["lookahead", "most-to-gain"])
@pytest.mark.parametrize("importance", [10, 1])
def test_requests_are_centred_in_turn_and_then_the_head_goes_back(arbiter, importance):
    asked, poses_rad = robot(3, arbiter, **TILTS), {}
    requests = [
        LookRequest(id="a", pan_rad=1.5, tilt_rad=0.5, importance=importance),
        LookRequest(id="b", pan_rad=-2.3, importance=importance),  # only its edge can show this
    ]
    for _ in range(150):
        pose_rad = asked.pose_rad
        for name, status in ask(asked, *requests, frames=1)[0].requests.items():
            if status.state is RequestState.DONE:
                poses_rad.setdefault(name, pose_rad)
    assert poses_rad["a"] == pytest.approx((1.5, 0.5), abs=0.035)
    assert poses_rad["b"] == pytest.approx((np.radians(-120), 0), abs=0.035)
    assert abs(asked.pose_rad[0]) < 0.6


def test_a_request_is_held_and_can_be_cancelled():
    asked, request = robot(3), LookRequest(id="a", pan_rad=1.5, hold_s=30)
    gaze = ask(asked, request)[-1]
    assert (gaze.winner, gaze.requests["a"].state) == ("look_at", RequestState.WAITING)
    assert asked.pose_rad[0] == pytest.approx(1.5)
    assert ask(asked)[-1].requests == {}
    assert abs(asked.pose_rad[0]) < 0.6


def test_a_request_behind_the_robot_is_unreachable_and_moves_nothing():
    gaze = ask(robot(3), LookRequest(id="a", pan_rad=3.1))[-1]
    assert gaze.requests["a"].state is RequestState.UNREACHABLE
    assert gaze.bids["look_at"] == 0
