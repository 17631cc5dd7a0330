"""The `search` behaviour on a head that goes where it is told, with a detector that never errs."""

import json

import numpy as np
import pytest

from taskgaze import Detection, GazeController, Observation
from taskgaze.errors import InputError
from taskgaze.geometry.view import View
from taskgaze.records import Odometry, SearchRequest, SearchState
from taskgaze.worlds.watch.score import in_image

SEARCH = {"type": "search", "labels": ["mug"]}
MUG = SearchRequest(id="mug", label="mug")


class Robot:
    def __init__(self, folder, *behaviours, **camera):
        camera = {"width_px": 320, "height_px": 240, "hfov_deg": 60, "rate_hz": 10, **camera}
        head = {"pan_limits_deg": [-120, 120], "tilt_limits_deg": [-30, 30], "max_speed_deg_s": 120}
        file = folder / "robot.yaml"
        file.write_text(json.dumps({"camera": camera, "head": head, "behaviours": behaviours}))
        self.controller = GazeController.from_file(file)
        self.pose_rad, self.yaw_rad, self.gazes = np.zeros(2), 0.0, []

    def step(self, mug_deg=None, asked=(), examined=True):
        view, found = View(self.controller.context.camera.lens, *self.pose_rad), []
        if mug_deg:
            pixels_px = view.pixels_of_aims(np.radians([mug_deg]) - (self.yaw_rad, 0))
            shown = pixels_px[in_image(view, pixels_px)].tolist()
            found = [Detection(label="mug", u_px=u, v_px=v) for u, v in shown]
        seen = Observation(
            stamp_s=0.1 * len(self.gazes),
            pan_rad=view.pan_rad,
            tilt_rad=view.tilt_rad,
            detections=found if examined else None,
            odometry=Odometry(yaw_rad=self.yaw_rad),
            searches=asked,
        )
        self.gazes.append(gaze := self.controller.step(seen))
        self.pose_rad += np.clip((gaze.pan_rad, gaze.tilt_rad) - self.pose_rad, -0.2, 0.2)
        return gaze

    def answer(self, mug_deg, asked=(MUG,)):
        for _ in range(600):
            if (
                status := self.step(mug_deg, asked).searches["mug"]
            ).state is not SearchState.SEARCHING:
                return status
        raise AssertionError("no answer in a minute")


def direction_deg(status):
    assert status.state is SearchState.FOUND
    return np.degrees([status.pan_rad, status.tilt_rad])


@pytest.mark.parametrize("mug_deg", [(100, -20), (-140, 0), (30, 45), (-60, -45)])
def test_it_finds_what_its_file_asks_for_anywhere_within_reach(tmp_path, mug_deg):
    status = Robot(tmp_path, {"type": "search", "label": "mug"}).answer(mug_deg, asked=())
    assert direction_deg(status) == pytest.approx(mug_deg, abs=0.1)


def test_what_is_out_of_reach_is_not_found_and_then_it_stops_bidding(tmp_path):
    robot = Robot(tmp_path, SEARCH)
    status = robot.answer((180, 0))
    assert status.state is SearchState.NOT_FOUND
    assert status.searched_share >= 0.98
    assert robot.step(None, [MUG]).bids["search"] == 0


def test_a_memory_is_kept_while_the_base_turns(tmp_path):
    robot = Robot(tmp_path, SEARCH)
    for _ in range(3):
        robot.step((10, -5))
    robot.yaw_rad = np.radians(100)
    robot.step((10, -5))
    assert np.degrees(robot.step((10, -5), [MUG]).pan_rad) == pytest.approx(-90, abs=1)
    assert direction_deg(robot.answer((10, -5))) == pytest.approx((-90, -5), abs=0.1)


def test_a_memory_is_checked_and_not_reported_once_the_thing_has_moved(tmp_path):
    robot = Robot(tmp_path, SEARCH)
    for _ in range(3):
        robot.step((10, -5))
    assert direction_deg(robot.answer((-100, -10))) == pytest.approx((-100, -10), abs=0.1)


def test_one_false_alarm_is_no_find(tmp_path):
    robot = Robot(tmp_path, SEARCH)
    robot.step((10, -5), [MUG])
    assert robot.answer(None).state is SearchState.NOT_FOUND


def test_frames_that_no_detector_examined_are_not_a_search(tmp_path):
    robot = Robot(tmp_path, SEARCH)
    statuses = [robot.step(None, [MUG], examined=False).searches["mug"] for _ in range(50)]
    assert statuses[-1].searched_share == pytest.approx(0)


def test_a_label_that_its_detector_is_not_looking_for_is_refused(tmp_path):
    robot = Robot(tmp_path, SEARCH, detector="open-vocabulary")
    gaze = robot.step(None, [SearchRequest(id="1", label="piano")])
    assert gaze.searches["1"].state is SearchState.REFUSED
    with pytest.raises(InputError, match="The label is empty"):
        SearchRequest(id="1", label=" ")


def test_it_shares_the_camera_with_a_place_that_is_due(tmp_path):
    door = {"type": "revisit", "name": "door", "pan_deg": 100, "every_s": 4}
    robot, visits_s = Robot(tmp_path, SEARCH, door), [0.0]
    while robot.step(None, [MUG]).searches["mug"].state is SearchState.SEARCHING:
        now_s = robot.gazes[-1].stamp_s
        assert now_s < 90
        if (np.abs(np.degrees(robot.pose_rad) - (100, 0)) < (30, 23)).all():
            visits_s.append(now_s)
    assert np.diff([*visits_s, now_s]).max() <= 4.3
