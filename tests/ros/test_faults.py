"""What other people's nodes get wrong, sent to a camera and a controller that must carry on."""

import resource
import time
from math import radians

import numpy as np
import pytest
from rcl_interfaces.msg import ParameterEvent
from rcl_interfaces.srv import GetParameters
from rclpy.qos import QoSProfile
from sensor_msgs.msg import Image
from taskgaze_msgs.msg import Gaze, Observation
from vision_msgs.msg import Detection2DArray

from taskgaze.health import Level
from taskgaze.recording.reader import RecordedStep, Recording
from taskgaze.ros.images import image_message
from taskgaze.ros.messages import header
from tests.ros.devices import FIXED, ball_picture, box, robot
from tests.ros.rig import Rig, wait_for

BALL_RAD, ELSEWHERE_RAD = (radians(15), 0.0), (radians(-20), 0.0)
LOGIN = "head.driver={type: onvif, username: me, password: hunter2}"


class Camera:
    """A reliable camera that sends only when told to, and the nodes that answer it."""

    def __init__(self, rig):
        self.rig, self.stamp_s = rig, float(int(time.time()))
        self.events = rig.collect(ParameterEvent, "/parameter_events", QoSProfile(depth=1000))
        rig.write(robot({"detector": "colour"}, FIXED))
        rig.start("camera", "gaze_controller", set=[LOGIN], record="run.mcap")
        self.seen = rig.collect(Observation, "observation", QoSProfile(depth=100))
        self.gazes = rig.collect(Gaze, "gaze", QoSProfile(depth=100))
        self._images = rig.node.create_publisher(Image, "image_raw", 10)
        self.send_until_answered()

    def send(self, stamp_s, ball_rad=BALL_RAD, size_px=(160, 120)):
        rgb = ball_picture(size_px, ball_rad, (0, 0))
        self._images.publish(image_message(rgb, header(stamp_s)))

    def send_next(self, **picture):
        self.stamp_s += 2**-9  # so little that no backlog makes a late frame pass for a new clock
        self.send(self.stamp_s, **picture)

    def send_until_answered(self, **picture):
        """Return the first decision on a frame sent from now on that has the ball in it."""
        after_s = self.stamp_s

        def answer():
            return next((g for g in list(self.gazes) if g.stamp_s > after_s and g.tracks), None)

        return wait_for(answer, lambda: self.send_next(**picture))


@pytest.fixture(scope="module")
def camera(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("faults")) as rig:
        yield Camera(rig)


def test_repeated_and_overtaken_frames_are_never_examined(camera):
    for _ in range(10):
        examined_s = camera.send_until_answered().stamp_s
        for late_s in (0.0, 0.5):
            camera.send(examined_s - late_s, ELSEWHERE_RAD)
            time.sleep(0.01)
    camera.send_until_answered()
    stamps_s = [each.stamp_s for each in list(camera.seen)]
    assert stamps_s == sorted(stamps_s)
    assert all(each.detections[0].u_px < 80 for each in list(camera.seen))


def test_a_camera_whose_clock_has_stopped_is_named(camera):
    def says():
        status = camera.rig.statuses["camera"]
        return "do not advance" in status.message and status

    assert ord(wait_for(says, lambda: camera.send(camera.stamp_s)).level) == Level.ERROR
    camera.send_until_answered()


def test_a_change_of_resolution_is_followed_and_a_change_of_shape_is_named(camera):
    for size_px in ((640, 480), (80, 60)):
        (ball,) = camera.send_until_answered(size_px=size_px).tracks
        assert ball.pan_rad == pytest.approx(BALL_RAD[0], abs=radians(0.5))
    wait_for(
        lambda: "320 × 180, but the file says" in camera.rig.statuses["camera"].message,
        lambda: camera.send_next(size_px=(320, 180)),
    )
    camera.send_until_answered()


def test_a_password_in_set_is_shown_to_no_other_node(camera):
    (value,) = camera.rig.call(GetParameters, "camera/get_parameters", names=["set"]).values
    assert value.string_array_value == ["head.driver=***"]
    assert "hunter2" not in str(camera.events) + camera.rig.log("camera")


def test_a_disk_that_fills_ends_the_recording_but_not_the_decisions(camera):
    rig, limit = camera.rig, resource.RLIMIT_FSIZE
    resource.prlimit(rig.processes["gaze_controller"].pid, limit, (2**14, resource.RLIM_INFINITY))
    wait_for(lambda: "recording ends" in rig.statuses["gaze_controller"].message, camera.send_next)
    camera.send_until_answered()
    assert any(isinstance(each, RecordedStep) for each in Recording(rig.folder / "run.mcap"))


def test_ten_thousand_detections_and_wild_ones_are_answered(rig):
    behaviours = [{"type": "track", "label": "person"}, "explore"]
    rig.write(robot({"detector": {"type": "outside"}}, behaviours=behaviours))
    rig.start("camera", "gaze_controller", turns_with_head=False)
    gazes = rig.collect(Gaze, "gaze", QoSProfile(depth=100))
    arrays = rig.node.create_publisher(Detection2DArray, "detections", 1)
    places_px = np.random.default_rng(0).uniform(0, 120, (10_000, 2)).tolist()
    wild_px = [(np.nan, 1.0), (np.inf, 1.0), (1e308, -1e308), (1e30, 0.0)]

    def answer_to(places_px, pause_s):
        boxes, after_s = [box(*each, {"person": 0.9}) for each in places_px], time.time()

        def send():
            arrays.publish(Detection2DArray(header=header(time.time()), detections=boxes))
            time.sleep(pause_s)

        return wait_for(lambda: gazes and gazes[-1].stamp_s > after_s and gazes[-1], send)

    for batch, pause_s in ((wild_px, 0), (places_px, 1), (wild_px, 0), (places_px[:1], 0)):
        gaze = answer_to(batch, pause_s)
        numbers = [gaze.pan_rad, *(b.value for b in gaze.bids), *(t.pan_rad for t in gaze.tracks)]
        assert np.isfinite(numbers).all()
    assert "Warning" not in rig.log("camera") + rig.log("gaze_controller")
