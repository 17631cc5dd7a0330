"""The `camera` node's other sources: compressed topics, outside detectors, files and bags."""

import json
import socket
import time
from array import array
from math import radians

import cv2
import numpy as np
import pytest
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState
from taskgaze_msgs.msg import Gaze, Observation
from vision_msgs.msg import Detection2DArray

from taskgaze.experiments.reports.video import VideoWriter
from taskgaze.geometry.lens import Lens
from taskgaze.health import Level
from taskgaze.recording.reader import Recording
from taskgaze.ros.calibration import camera_info
from taskgaze.ros.images import image_message, rgb_of
from taskgaze.ros.messages import header
from tests.ros.devices import FIXED, ball_picture, box, robot
from tests.ros.rig import wait_for

BALL_RAD = (radians(15), 0.0)
BALL_U_PX = 79.5 - 80 * np.tan(BALL_RAD[0]) / np.tan(radians(30))


def test_a_compressed_topic_is_found_and_its_calibration_applied(rig):
    rig.write(robot({"source": "eye/image", "detector": "colour"}, FIXED))
    rig.start("camera")
    seen = rig.collect(Observation, "observation")
    images = rig.node.create_publisher(CompressedImage, "eye/image/compressed", 1)
    infos = rig.node.create_publisher(CameraInfo, "eye/camera_info", 1)
    picture = ball_picture((640, 480), BALL_RAD, (0, 0))[..., ::-1]
    state = {"jpeg": cv2.imencode(".jpg", picture)[1].tobytes(), "info": CameraInfo()}

    def publish():  # with no stamps, and at first uncalibrated
        images.publish(CompressedImage(format="jpeg", data=array("B", state["jpeg"])))
        infos.publish(state["info"])

    def ball_is_at(u_px):
        return seen and seen[-1].detections[0].u_px == pytest.approx(u_px, abs=0.6)

    rig.repeat(publish, 0.05)
    wait_for(lambda: ball_is_at(BALL_U_PX))
    assert seen[-1].stamp_s == pytest.approx(time.time(), abs=60)
    state["info"] = camera_info(Lens(640, 480, radians(60)), header(0))
    state["info"].k[2] -= 40  # the axis is further left, so the ball is less far from it
    wait_for(lambda: ball_is_at(BALL_U_PX + 10))
    state["jpeg"] = b"not a picture"
    assert rig.wait_until_says("camera", "is not a JPEG") == Level.ERROR


def test_a_slow_outside_detector_gives_observations_and_keeps_the_goal_alive(rig):
    detector = {"type": "outside", "topic": "yolo", "min_score": 0.3, "labels": {0: "person"}}
    driver = {"type": "ros2_control", "pan_joint": "yaw", "tilt_joint": "pitch", "tilt_sign": -1}
    rig.write(robot({"detector": detector}, {"driver": driver}))
    rig.start("camera")
    seen = rig.collect(Observation, "observation")
    arrays = rig.node.create_publisher(Detection2DArray, "yolo", 1)
    infos = rig.node.create_publisher(CameraInfo, "camera_info", 1)
    joints = rig.node.create_publisher(JointState, "joint_states", 1)
    boxes = [
        box(319.5, 119.5, {"16": 0.2, "0": 0.7}, hint="7"),
        box(1.5, 1.5, {"cup": 0.5}),
        box(9.0, 9.0, {"0": 0.1}),
        box(float("nan"), 9.0, {"0": 0.9}),
        box(9.0, 9.0, {}),
    ]

    def publish():
        now = header(time.time())
        infos.publish(camera_info(Lens(640, 480, radians(60)), now))
        joints.publish(JointState(header=now, name=["pitch", "yaw"], position=[0.25, 0.5]))
        arrays.publish(Detection2DArray(header=now, detections=boxes))

    rig.repeat(publish, 0.3)
    wait_for(lambda: len({each.stamp_s for each in list(seen)}) > 4)
    latest = seen[-1]
    assert (latest.pan_rad, latest.tilt_rad) == (0.5, -0.25)
    assert [(each.label, each.has_id, each.id, each.score) for each in latest.detections] == [
        ("person", True, "7", 0.7),
        ("cup", False, "", 0.5),
    ]
    person = latest.detections[0]
    assert (person.u_px, person.v_px, person.height_px) == pytest.approx((79.5, 29.5, 20))
    wait_for(lambda: seen[-1].stamp_s == seen[-2].stamp_s)


def test_a_looping_bag_restarts_the_beliefs_once_and_the_output_goes_on(rig):
    rig.write(robot({"detector": "colour"}))
    rig.start("camera", "gaze_controller", use_sim_time=True)
    gazes, bag = rig.collect(Gaze, "gaze"), {"time_s": 1000.0, "ball_rad": BALL_RAD}
    clock = rig.node.create_publisher(Clock, "/clock", 1)
    images = rig.node.create_publisher(Image, "image_raw", 1)
    joints = rig.node.create_publisher(JointState, "joint_states", 1)

    def play():
        bag["time_s"] += 0.05
        if "loop" in bag and bag.pop("loop"):
            bag.update(time_s=bag["time_s"] - 30, ball_rad=(-0.3, 0.0))
        now = header(bag["time_s"])
        clock.publish(Clock(clock=now.stamp))
        joints.publish(JointState(header=now, name=["pan_joint", "tilt_joint"], position=[0.0] * 2))
        images.publish(image_message(ball_picture((160, 120), bag["ball_rad"], (0, 0)), now))

    rig.repeat(play, 0.05)
    before_s = wait_for(lambda: len(gazes) > 5 and gazes[-1].tracks and gazes[-1].stamp_s)
    bag["loop"] = True
    wait_for(lambda: sum(gaze.stamp_s < before_s - 20 for gaze in list(gazes)) > 8)
    assert [track.pan_rad for track in gazes[-1].tracks] == [pytest.approx(-0.3, abs=0.02)]
    assert rig.log("gaze_controller").count("The clock went back") == 1


def test_a_video_file_is_examined_and_shared(rig):
    with VideoWriter(rig.folder / "ball.mp4") as video:
        for index in range(600):
            video.add(ball_picture((160, 120), BALL_RAD, (0, 0)), index / 10)
    rig.write(robot({"source": "ball.mp4", "detector": "colour"}))
    rig.start("camera")
    seen, images = rig.collect(Observation, "observation"), rig.collect(Image, "image_raw")
    infos = rig.collect(CameraInfo, "camera_info")
    wait_for(lambda: seen and images and infos)
    assert seen[0].detections[0].u_px == pytest.approx(BALL_U_PX, abs=1)
    assert seen[0].stamp_s == pytest.approx(time.time(), abs=60)
    assert rgb_of(images[0])[60, round(BALL_U_PX), 0] > 200
    assert (images[0].header.frame_id, infos[0].width) == ("camera_optical", 160)
    assert rig.stop("camera") == 0


def test_a_missing_detector_is_named_and_so_is_a_stream_that_refuses_but_not_its_password(rig):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}/live"
        rig.write(robot({"source": f"rtsp://admin:hunter2@{address}"}))
        rig.start("camera")
        assert rig.wait_until_says("camera", address) == Level.ERROR
    assert "so no red ball will be seen" in rig.log("camera")
    assert "hunter2" not in rig.log("camera") + str(rig.statuses)


def test_run_takes_a_robot_file_over_the_nodes_to_the_end_of_its_video(cli, confined):
    with VideoWriter(cli.folder / "ball.mp4") as video:
        for index in range(40):
            video.add(ball_picture((160, 120), BALL_RAD, (0, 0)), index / 10)
    file = cli.folder / "robot.yaml"
    file.write_text(json.dumps(robot({"source": "ball.mp4", "detector": "colour"})))
    result = cli.json("run", file, "--ros")
    steps = [item for item in Recording(cli.folder / result["recording"]) if hasattr(item, "gaze")]
    assert steps[-1].gaze.tracks[0].pan_rad == pytest.approx(BALL_RAD[0], abs=0.02)
    assert (cli.folder / result["report"]).exists()
