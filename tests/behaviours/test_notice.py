from threading import Event

import numpy as np
import pytest

from taskgaze import GazeController, InputError, Observation, Odometry
from taskgaze.files import shipped
from taskgaze.records import Peak
from taskgaze.routines import Frame
from taskgaze.routines.perception import Perception, configure_routines
from taskgaze.scenario import load_scenario
from tests.priority.displays import clutter, room_view, with_visitor

SMALL = ["camera.width_px=320", "camera.height_px=240"]
PERIOD_S, STEP_RAD = 0.1, np.radians(12)


def robot(*assignments):
    return load_scenario(shipped("config/notice.yaml"), [*SMALL, *assignments])


def follow(controller, observe, seconds):
    """Close the loop with a head of 120° a second; return each (time, gaze)."""
    pose_rad, gazes = np.zeros(2), []
    for time_s in np.arange(0, seconds, PERIOD_S).tolist():
        gaze = controller.step(observe(time_s, *pose_rad.tolist()))
        pose_rad += np.clip((gaze.pan_rad, gaze.tilt_rad) - pose_rad, -STEP_RAD, STEP_RAD)
        gazes.append((time_s, gaze))
    return gazes


def test_a_sudden_movement_wins_the_camera_from_a_task_and_then_gives_it_back():
    controller = GazeController(robot("camera.priority=null", "world=watch"))
    perception, room = Perception(controller.context), clutter(5, (400, 720))
    visited = with_visitor(room, 22)

    def observe(time_s, *pose_rad):
        rgb, _ = room_view(visited if time_s > 1.05 else room, *np.degrees(pose_rad))
        return perception.observe(Frame(rgb, time_s, *pose_rad))

    gazes = follow(controller, observe, 3)
    glance = [(time_s, gaze) for time_s, gaze in gazes if gaze.bids["notice"] > 0]
    assert 1.05 < glance[0][0] < 1.15
    assert 0.3 <= glance[-1][0] - glance[0][0] < 0.8
    assert all(gaze.winner == "notice" for _, gaze in glance)
    assert np.degrees(glance[0][1].pan_rad) == pytest.approx(22, abs=3)
    assert gazes[-1][1].winner == "door"


def test_inhibition_stays_in_the_world_while_the_base_turns_and_then_fades():
    def observe(time_s, pan_rad, tilt_rad):
        peaks = [Peak(0.3, 0.0, 0.15), *([Peak(-0.4, 0.0, 0.1)] if 2 < time_s < 2.2 else [])]
        odometry = Odometry(yaw_rad=0.7 if time_s > 1 else 0.0)
        return Observation(
            stamp_s=time_s, pan_rad=pan_rad, tilt_rad=tilt_rad, odometry=odometry, peaks=peaks
        )

    gazes = follow(GazeController(robot("behaviours.door.importance=0")), observe, 6)
    wanted = {round(t, 1): round(gaze.pan_rad, 1) for t, gaze in gazes if gaze.bids["notice"]}
    assert wanted[0.0] == 0.3
    assert not any(1 <= time_s <= 2 for time_s in wanted)
    assert wanted[2.1] == -1.1
    assert min(t for t, pan_rad in wanted.items() if pan_rad == -0.4) > 3.5


def test_a_peak_beyond_the_heads_limits_gets_one_glance_and_no_more():
    def observe(time_s, pan_rad, tilt_rad):
        return Observation(
            stamp_s=time_s, pan_rad=pan_rad, tilt_rad=tilt_rad, peaks=[Peak(0.0, -0.9, 0.2)]
        )

    bids = [gaze.bids["notice"] for _, gaze in follow(GazeController(robot()), observe, 2)]
    assert bids[0] > 0 == bids[-1]


class Slow:
    go_on = Event()

    def __init__(self, settings, target):
        pass

    def evidence(self, rgb):
        assert self.go_on.wait(30)
        return rgb[..., 0]


def test_on_a_robot_a_slow_model_holds_up_no_frame_and_its_peaks_stay_true():
    perception = Perception(GazeController(robot(f"camera.priority={__name__}:Slow")).context)
    dark = np.zeros((240, 320, 3), np.uint8)
    spot = dark.copy()
    spot[112:128, 152:168] = 255
    assert perception.observe(Frame(spot, 0.0, 0.5, 0.0)).peaks is None
    assert perception.observe(Frame(dark, 0.1, 0.0, 0.0)).peaks is None
    Slow.go_on.set()
    while (peaks := perception.observe(Frame(dark, 0.2, 0.0, 0.0)).peaks) is None:
        Event().wait(0.01)
    assert peaks[0].bearing_rad == pytest.approx(0.5, abs=0.03)


def test_a_mistake_in_the_priority_section_is_found_before_anything_is_loaded():
    with pytest.raises(
        InputError, match=r"notice.yaml: camera.priority: itti-koch takes no target"
    ):
        configure_routines(robot("camera.priority.target=cup").camera)
