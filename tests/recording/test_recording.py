import json
import resource
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcap.reader import make_reader
from mcap.stream_reader import StreamReader
from mcap.writer import Writer
from rclpy.serialization import deserialize_message
from rosbags.highlevel import AnyReader
from taskgaze_msgs.msg import Gaze as GazeMessage

from taskgaze import Detection, Gaze, GazeController, InputError, Observation, TaskgazeError
from taskgaze.recording.layout import unpack
from taskgaze.recording.pictures import from_jpeg
from taskgaze.recording.reader import RecordedStep, Recording
from taskgaze.recording.recorder import Recorder
from taskgaze.scenario import Scenario
from tests.recording.records import any_value

ROBOT = {
    "camera": {
        "width_px": 64,
        "height_px": 48,
        "hfov_deg": 60,
        "source": "http://camera.invalid/video?user=admin&unlock=hunter2",
    },
    "head": {
        "pan_limits_deg": [-120, 120],
        "tilt_limits_deg": [-30, 45],
        "max_speed_deg_s": 120,
        "driver": {"type": "onvif", "host": "camera.invalid", "password": "hunter2"},
    },
    "arbiter": "random",
    "behaviours": [{"type": "track", "label": "<script>alert(1)</script>"}, "explore"],
}
SCENARIO = Scenario.model_validate(ROBOT)
RED = np.full((48, 64, 3), (200, 0, 0), np.uint8)


def record(path, steps=40, seed=5, tamper=lambda gaze: gaze):
    """A run with an importance that changes, and a clock that goes back."""
    controller, label = GazeController(SCENARIO, seed), ROBOT["behaviours"][0]["label"]
    with Recorder(path, SCENARIO, seed) as recorder:
        for index in range(steps):
            seen = Observation(
                stamp_s=1.7e9 + index / 30 - 30 * (index >= 30),
                detections=[Detection(label=label, u_px=10.0 + index, v_px=20.0)],
                importances={"explore": 7.0} if index == 12 else {},
            )
            recorder.add(seen, tamper(controller.step(seen)), RED)
            if index % 10 == 9:
                recorder.flush()
    return path


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    return record(tmp_path_factory.mktemp("recorded") / "run.mcap")


def steps_of(recording):
    return [item for item in recording if isinstance(item, RecordedStep)]


@settings(max_examples=25)
@given(any_value(Observation), any_value(Gaze))
def test_any_step_is_read_back_exactly_and_is_what_rclpy_would_send(tmp_path_factory, seen, gaze):
    with Recorder(path := tmp_path_factory.mktemp("any") / "run.mcap", SCENARIO, 0) as recorder:
        recorder.add(seen, gaze)
    assert list(Recording(path)) == [RecordedStep(seen, gaze)]
    with path.open("rb") as file:
        ((_, _, message),) = make_reader(file).iter_messages(["/gaze"])
    assert unpack(Gaze, deserialize_message(message.data, GazeMessage)) == gaze


def test_an_independent_bag_reader_decodes_every_topic(recorded):
    with AnyReader([recorded]) as bag:
        last = {c.topic: bag.deserialize(data, c.msgtype) for c, _, data in bag.messages()}
        counts = {connection.msgtype: connection.msgcount for connection in bag.connections}
    assert counts == {
        "taskgaze_msgs/msg/Observation": 40,
        "taskgaze_msgs/msg/Gaze": 40,
        "sensor_msgs/msg/CompressedImage": 14,
    }
    assert last["/observation"].detections[0].u_px == 39.0
    assert last["/gaze"].header.stamp.sec == 1_700_000_000
    assert (
        np.abs(from_jpeg(last["/examined/compressed"].data.tobytes()) - RED.astype(int)).max() < 5
    )


def test_it_holds_no_login(recorded):
    with recorded.open("rb") as file:
        text = repr(list(StreamReader(file).records))
    assert "track" in text
    assert "hunter2" not in text
    assert "camera.invalid" not in text


@given(st.floats(0.3, 0.999), st.booleans())
def test_a_cut_or_damaged_file_gives_only_true_steps(recorded, share, is_cut):
    whole = recorded.read_bytes()
    at = int(share * len(whole))
    flawed = whole[:at] if is_cut else whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]
    (path := recorded.with_name("flawed.mcap")).write_bytes(flawed)
    recording = Recording(path)
    steps, true = steps_of(recording), steps_of(Recording(recorded))
    assert steps == true[: len(steps)]
    assert recording.flaw == "was cut short" if is_cut else recording.flaw or steps == true


def test_what_was_flushed_survives_a_kill(tmp_path):
    script = f"""
import os, pathlib
from taskgaze import Gaze, Observation
from taskgaze.recording.recorder import Recorder
from taskgaze.scenario import Scenario
recorder = Recorder(pathlib.Path("run.mcap"), Scenario.model_validate({ROBOT!r}), 0)
recorder._flushed_s -= 0.5
recorder.add(Observation(stamp_s=1.0), Gaze(stamp_s=1.0, pan_rad=0.5, tilt_rad=0, winner=""))
os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -9
    recording = Recording(tmp_path / "run.mcap")
    assert [step.gaze.pan_rad for step in recording] == [0.5]
    assert recording.flaw == "was cut short"


def test_a_full_disk_ends_the_recording_but_not_the_run(tmp_path):
    answered, limits = [], resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(TaskgazeError, match=r"run\.mcap: File too large"):
            record(tmp_path / "run.mcap", 300, tamper=lambda gaze: answered.append(gaze) or gaze)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert len(answered) == 300
    assert 0 < len(steps_of(Recording(tmp_path / "run.mcap"))) < 300


def test_nothing_is_recorded_over(recorded):
    before = recorded.read_bytes()
    with pytest.raises(InputError, match="exists"):
        record(recorded)
    assert recorded.read_bytes() == before


def test_other_files_are_refused_with_the_reason(tmp_path):
    (path := tmp_path / "other.mcap").write_text("not MCAP at all")
    with pytest.raises(InputError, match="not a taskgaze recording"):
        Recording(path)
    writer = Writer(str(path))
    writer.start()
    writer.add_metadata("taskgaze", {"format_version": "2"})
    writer.finish()
    with pytest.raises(InputError, match="version 2"):
        Recording(path)


def test_replay_reproduces_the_decisions_and_writes_a_report(cli, recorded, open_page):
    result = cli.json("replay", recorded, "--out", "out")
    assert result == {"steps": 40, "reproduced": 40, "whole": True, "report": "out/report.html"}
    page = open_page(cli.folder / result["report"])
    assert "<script>alert(1)</script>" in page.inner_text("body")
    assert (cli.folder / "out/video.mp4").stat().st_size > 1000


def test_replay_says_where_decisions_differ_and_that_a_file_was_cut(cli):
    def tamper(gaze):
        return replace(gaze, pan_rad=2.0) if gaze.stamp_s == 1.7e9 + 3 / 30 else gaze

    path = record(cli.folder / "run.mcap", tamper=tamper)
    path.write_bytes(path.read_bytes()[:-20])
    result = cli("replay", path, "--json")
    assert result.returncode == 1
    assert json.loads(result.stdout)["reproduced"] == 39
    assert "was cut short" in result.stderr
    assert "first at step 4" in result.stderr
