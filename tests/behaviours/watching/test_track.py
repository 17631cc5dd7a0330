from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskgaze import Detection, Observation, Odometry
from tests.watching import EXPLORE, at, controller, pans_deg, play, robot

PERSON = {"type": "track", "label": "person"}


def test_a_detection_becomes_a_track_in_the_direction_of_its_pixel():
    found = Detection(label="person", u_px=639.5, v_px=239.5)  # the right-hand edge
    other = Detection(label="cat", u_px=10, v_px=10)
    seen = Observation(stamp_s=1, pan_rad=np.radians(50), detections=[found, other])
    (track,) = controller(PERSON).step(seen).tracks
    assert (track.label, np.degrees(track.pan_rad)) == ("person", pytest.approx(20))


@pytest.mark.parametrize(("swing_deg", "rate_hz"), [(20, 30), (90, 30), (90, 10)])
def test_a_still_object_stays_within_a_degree_while_the_head_swings(swing_deg, rate_hz):
    frames = play(
        robot(rate_hz=rate_hz), 20, lambda _: at(10), lambda t: swing_deg * np.sin(1.3 * t)
    )
    assert all(pans_deg(gaze) == [pytest.approx(10, abs=1)] for *_, gaze in frames[rate_hz:])


def test_a_still_object_stays_within_a_degree_with_a_late_camera_and_the_real_arbiter():
    frames = play(robot(rate_hz=30, delay_frames=3, others=[EXPLORE]), 30, lambda _: at(10))
    assert np.ptp([pan for _, pan, _ in frames]) > 150
    assert all(pans_deg(gaze) == [pytest.approx(10, abs=1)] for *_, gaze in frames[30:])


@pytest.mark.parametrize("ids", ["none", "kept", "renumbered"])
def test_two_who_cross_keep_their_tracks(ids):
    frames = play(robot(ids=ids), 4, lambda t: at(20 - 10 * t, 10 * t - 20), lambda _: 0)
    first, last = (
        [track.id for track in sorted(frames[i][2].tracks, key=lambda track: track.pan_rad)]
        for i in (5, -1)
    )
    assert len(first) == 2
    assert last == first[::-1]


def test_one_who_is_renumbered_on_each_return_keeps_one_track():
    frames = play(robot(), 30, lambda t: at(-40 + 4 * t), lambda t: 100 * np.sin(1.5 * t))
    assert len({track.id for *_, gaze in frames for track in gaze.tracks}) == 1


def test_ids_settle_who_is_who_after_a_swap_out_of_view():
    frames = play(
        robot(ids="kept", missed_share=0),
        5,
        lambda t: at(-4, 4) if t < 3 else at(4, -4),
        lambda t: 100 * (0.2 < t < 4),
    )
    before, after = ({t.id: t.pan_rad for t in frames[i][2].tracks} for i in (1, -1))
    assert {name: np.sign(pan) for name, pan in after.items()} == {
        name: -np.sign(pan) for name, pan in before.items()
    }


def test_an_id_that_passes_to_someone_far_away_is_not_believed():
    gaze_controller = controller(PERSON)
    for frame in range(20):
        found = Detection(label="person", id="0", u_px=319.5, v_px=239.5)
        seen = Observation(stamp_s=frame / 10, pan_rad=float(frame >= 10) * 1.5, detections=[found])
        gaze = gaze_controller.step(seen)
    assert [track.pan_rad for track in gaze.tracks] == pytest.approx([0, 1.5], abs=0.02)


def test_a_box_cut_by_the_edge_does_not_pass_for_motion():
    walker = robot(rate_hz=30, missed_share=0, noise_px=0.5)
    for frame in range(90):
        walker.pose_rad = (np.radians(max(0, 2.0 * (frame - 30))), 0.0)
        turned_px = 554 * np.tan(np.clip(walker.pose_rad[0] + np.radians([-5, 5]), -1, 1))
        left_px, right_px = np.minimum(319.5 + turned_px, 639)
        box = Detection(
            label="person", u_px=(left_px + right_px) / 2, v_px=239.5, width_px=right_px - left_px
        )
        seen = replace(walker.observe(*at()), detections=[box] * int(right_px > left_px))
        gaze = walker.obey(walker.controller.step(seen))
    assert pans_deg(gaze) == [pytest.approx(0, abs=2)]


def test_one_who_vanishes_is_searched_for_and_given_up():
    frames = play(robot(), 30, lambda t: at(0) if t < 3 else at())
    assert frames[35][2].tracks  # half a second is only an occlusion
    assert np.ptp([pan for _, pan, _ in frames]) > 100
    assert not frames[-1][2].tracks
    assert frames[-1][1] == frames[-10][1]


def test_frames_that_were_not_examined_are_no_evidence():
    def after(detections):
        gaze_controller = controller(PERSON)
        for frame in range(200):
            found = [Detection(label="person", u_px=320, v_px=240)] if frame < 5 else detections
            gaze = gaze_controller.step(Observation(stamp_s=frame / 5, detections=found))
        return gaze.tracks

    assert len(after(None)) == 1
    assert not after([])


def test_looking_and_not_seeing_moves_the_belief_out_of_the_view():
    def final_pan(look_deg):
        frames = play(
            robot(1),
            4.5,
            lambda t: at(6 * t) if t < 1 else at(),
            lambda t: 0 if t < 1 else (-100 if t < 3.5 else look_deg),
        )
        return pans_deg(frames[-1][2])[0]

    assert 10 < final_pan(-100) < 30
    assert final_pan(-5) > 25
    assert final_pan(40) < 10


@pytest.mark.parametrize("arbiter", ["lookahead", "most-to-gain"])
@pytest.mark.parametrize("place_deg", [(-110, 0), (138, 5), (60, 60), (-90, -45)])
def test_a_known_count_is_found_anywhere_within_reach(arbiter, place_deg):
    searcher = robot(1, arbiter, tilt_limits_deg=(-30, 45))
    frames = play(searcher, 30, lambda _: at(place_deg[0], tilt_deg=place_deg[1]))
    assert pans_deg(frames[-1][2]) == [pytest.approx(place_deg[0], abs=1.5)]


def test_a_known_count_is_never_given_up_and_is_found_again_under_its_id():
    frames = play(robot(1), 70, lambda t: at(20) if t < 3 else at() if t < 60 else at(-100))
    assert all([track.id for track in gaze.tracks] == ["1"] for *_, gaze in frames[5:])
    assert pans_deg(frames[-1][2]) == [pytest.approx(-100, abs=1)]


def test_a_false_detection_does_not_steal_a_counted_track():
    frames = play(
        robot(1), 4, lambda t: at(0, 90) if abs(t - 3) < 0.01 else at(0), lambda t: 90 * (t > 2.5)
    )
    assert all(pans_deg(gaze) == [pytest.approx(0, abs=1)] for *_, gaze in frames[5:])


def test_beliefs_stay_right_when_the_base_turns():
    turner = robot(1, missed_share=0)
    for frame in range(100):
        yaw_rad = np.radians(min(max(frame - 20, 0) * 8, 400))
        labels, aims_rad = at(20 - np.degrees(yaw_rad))
        odometry = Odometry(yaw_rad=(yaw_rad + np.pi) % (2 * np.pi) - np.pi)
        (track,) = turner.step(labels, aims_rad, odometry=odometry).tracks
        assert np.cos(track.pan_rad - aims_rad[0, 0]) > np.cos(np.radians(1))
    assert np.degrees(turner.pose_rad[0]) == pytest.approx(-20, abs=7)


frames = st.tuples(
    st.sampled_from([1e-9, 1e-3, 0.03, 0.5, 20, 1e7]),
    st.floats(-7, 7),
    st.floats(-1.57, 1.57),
    st.none() | st.lists(st.tuples(st.floats(-1e4, 1e4), st.floats(0, 480)), max_size=4),
)


@given(st.lists(frames, max_size=25), st.sampled_from([None, 1, 3]), st.sampled_from([0, 10, 1e4]))
def test_any_frames_give_finite_answers(frames, count, speed_deg_s):
    track = {**PERSON, "count": count, "speed_deg_s": speed_deg_s}
    gaze_controller, stamp_s = controller(track, EXPLORE, tilt_limits_deg=(-90, 90)), 0.0
    for gap_s, pan_rad, tilt_rad, pixels in frames:
        stamp_s += gap_s
        found = pixels and [Detection(label="person", u_px=u, v_px=v, id="1") for u, v in pixels]
        pose = {"pan_rad": pan_rad, "tilt_rad": tilt_rad}
        gaze = gaze_controller.step(Observation(stamp_s=stamp_s, **pose, detections=found))
        assert np.isfinite([gaze.pan_rad, gaze.tilt_rad, *gaze.bids.values()]).all()
        assert len({each.id for each in gaze.tracks}) == len(gaze.tracks) <= (count or 100)
        for each in gaze.tracks:
            assert np.isfinite([each.pan_rad, each.tilt_rad]).all()
            assert (np.linalg.eigvalsh(each.covariance_rad2) > 0).all()
