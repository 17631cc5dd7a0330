import time
from pathlib import Path

import numpy as np
import pytest
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import Image
from std_msgs.msg import String

from taskgaze.records import Gaze, TaskState
from taskgaze.ros.images import image_message
from taskgaze.ros.interfaces import Peaks
from taskgaze.ros.messages import header, message_class, to_message
from tests.ros.devices import BallCamera, robot
from tests.ros.rig import wait_for

NOTICE = [{"type": "notice"}]


def set_parameter(rig, name, value):
    change = Parameter(name, value=value).to_parameter_msg()
    return rig.call(SetParameters, "priority_map/set_parameters", parameters=[change]).results[0]


def test_the_head_turns_to_what_stands_out(rig):
    rig.write(robot({"source": "camera/image_raw"}, behaviours=NOTICE))
    gazes = rig.collect(message_class(Gaze), "gaze")
    found = rig.collect(message_class(Peaks), "priority_peaks")
    BallCamera(rig, ball_deg=(20, 10), delay_s=0.05)
    rig.start("head", "camera", "gaze_controller", "priority_map")
    at_ball = pytest.approx(np.radians([20, 10]), abs=0.05)
    wait_for(lambda: any([gaze.pan_rad, gaze.tilt_rad] == at_ball for gaze in list(gazes)))
    assert rig.wait_until_says("priority_map", "Running") == 0
    count = len(found)

    def latest_peak():
        peaks = found[-1].peaks if len(found) > count + 20 else ()
        return peaks and [peaks[0].bearing_rad, peaks[0].tilt_rad]

    wait_for(lambda: latest_peak() == at_ball)


def test_the_model_and_the_target_change_while_it_runs(rig):
    rig.write(robot(head={"pan_limits_deg": [0, 0], "tilt_limits_deg": [0, 0]}, behaviours=NOTICE))
    rgb = np.full((120, 160, 3), 100, np.uint8)
    rgb[55:65, 25:35], rgb[55:65, 125:135] = (250, 0, 0), (0, 0, 250)
    camera = rig.node.create_publisher(Image, "image_raw", 1)
    rig.repeat(lambda: camera.publish(image_message(rgb, header(time.time()))), 0.05)
    maps = rig.collect(Image, "priority_map")
    rig.start("priority_map", model="centre")

    def wait_for_peak_at(column, meanwhile=lambda: None):
        def peak():
            return np.frombuffer(maps[-1].data, np.float32).argmax() % 160 if maps else -99

        wait_for(lambda: abs(peak() - column) < 8, meanwhile)

    wait_for_peak_at(80)
    assert (maps[0].encoding, maps[0].height, maps[0].width) == ("32FC1", 120, 160)
    assert np.frombuffer(maps[0].data, np.float32).sum() == pytest.approx(1)
    assert "takes a target" in set_parameter(rig, "model", "guided-search").reason
    assert "Unknown priority model" in set_parameter(rig, "model", "fractions:Fraction").reason
    assert set_parameter(rig, "target", "red").successful
    assert rig.wait_until_says("priority_map", "centre ignores the target") == 1
    assert set_parameter(rig, "model", "guided-search").successful
    wait_for_peak_at(30)

    targets = rig.node.create_publisher(String, "priority_target", 1)
    wait_for_peak_at(130, lambda: targets.publish(String(data="blue")))
    tasks = rig.node.create_publisher(message_class(TaskState), "task_state", 1)
    state = to_message(TaskState(stamp_s=1.0, next_objects={"red": 0.9, "blue": 0.1}), "")
    wait_for(lambda: set_parameter(rig, "target", "").successful, lambda: tasks.publish(state))
    wait_for_peak_at(30)


class Stuck:
    def __init__(self, settings, target):
        pass

    def evidence(self, rgb):
        Path("entered").touch()
        wait_for(Path("released").exists)
        return rgb[..., 0]


def test_a_slow_model_drops_frames_and_delays_no_decision(rig, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    camera = {"source": "camera/image_raw", "priority": "tests.ros.test_priority_map:Stuck"}
    rig.write(robot(camera, behaviours=NOTICE))
    gazes = rig.collect(message_class(Gaze), "gaze")
    found = rig.collect(message_class(Peaks), "priority_peaks")
    BallCamera(rig, ball_deg=(20, 10), delay_s=0.0)
    rig.start("head", "camera", "gaze_controller", "priority_map")
    wait_for((rig.folder / "entered").exists)
    count = len(gazes)
    wait_for(lambda: len(gazes) > count + 20)
    assert not found
    released_s = time.time()
    (rig.folder / "released").touch()
    wait_for(lambda: len(found) > 2)
    assert found[2].header.stamp.sec >= int(released_s) - 1
