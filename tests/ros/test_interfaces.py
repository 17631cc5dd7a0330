from math import pi
from pathlib import Path

import numpy as np
import pytest
import taskgaze_msgs.msg
from hypothesis import given, settings
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message

from taskgaze.errors import MissingExtraError
from taskgaze.recording.layout import unpack
from taskgaze.records import Gaze, Observation, Odometry
from taskgaze.ros.installation import require_current_messages
from taskgaze.ros.interfaces import RECORDS, Tick, message_files
from taskgaze.ros.messages import message_class, odometry_message, odometry_of, to_message
from taskgaze.routines import Frame
from tests.recording.records import any_value


def over_the_wire(record):
    kind = type(record)
    sent = serialize_message(to_message(record))
    return unpack(kind, deserialize_message(sent, message_class(kind)))


def test_the_message_files_are_those_of_the_records():
    folder = Path(__file__).parents[2] / "ros_ws/src/taskgaze_msgs/msg"
    committed = {file.name: file.read_text() for file in folder.iterdir()}
    assert committed == message_files(), "run python -m taskgaze.ros.interfaces"
    require_current_messages()


def test_messages_built_from_another_version_are_refused(monkeypatch):
    monkeypatch.setattr(taskgaze_msgs.msg, "Gaze", taskgaze_msgs.msg.Track)
    with pytest.raises(MissingExtraError, match="taskgaze_msgs/Gaze is out of date"):
        require_current_messages()


@settings(max_examples=150)
@given(st.sampled_from(RECORDS).flatmap(any_value))
def test_every_record_crosses_the_wire_unchanged(record):
    assert over_the_wire(record) == record


def test_ints_and_float32s_are_not_corrupted():
    gaze = Gaze(stamp_s=2, pan_rad=1, tilt_rad=np.float32(0.5), winner="", bids={"a": np.int64(3)})
    assert over_the_wire(gaze) == gaze


def test_a_frame_not_examined_stays_apart_from_one_that_held_nothing():
    assert over_the_wire(Observation(stamp_s=0.0)).detections is None
    assert over_the_wire(Observation(stamp_s=0.0, detections=[])).detections == ()


def test_a_tick_carries_all_of_a_frame_but_its_image():
    frame = Frame(rgb=None, stamp_s=3 * 0.3, pan_rad=0.1, tilt_rad=0.2, odometry=Odometry(1, 2, 9))
    assert over_the_wire(Tick.of(frame, 1.0, 2.0)).frame(None) == frame


@given(st.floats(-pi + 1e-6, pi - 1e-6))
def test_yaw_survives_the_quaternion(yaw_rad):
    back = odometry_of(odometry_message(0.0, Odometry(1, -2, yaw_rad), "base_link"))
    assert (back.x_m, back.y_m, back.yaw_rad) == pytest.approx((1, -2, yaw_rad), abs=1e-12)
