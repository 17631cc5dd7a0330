import io
import json
import signal
import subprocess
import sys
from contextlib import closing
from math import atan, degrees, radians, tan

import pytest
from rich.console import Console

from taskgaze import Gaze
from taskgaze.cli.live_bids import LiveBids
from taskgaze.recording.reader import Picture, Recording
from tests.cameras.rtsp_server import RtspCamera
from tests.cameras.scenes import red_square, write_video
from tests.heads.emulators.onvif import PASSWORD
from tests.heads.rigs import Rig, wait_for


def write_robot(folder, source, head):
    camera = {"width_px": 160, "height_px": 120, "hfov_deg": 60, "source": source}
    ball = {"type": "track", "label": "ball", "count": 1}
    robot = {"camera": camera | {"detector": "colour"}, "head": head, "behaviours": [ball]}
    (folder / "robot.yaml").write_text(json.dumps(robot))


def test_a_video_file_and_an_emulated_head_give_a_report(cli):
    rig = Rig.plug_in("xl430", cli.folder)
    write_video(cli.folder / "ball.mp4", [red_square(150)] * 60)
    write_robot(cli.folder, "ball.mp4", rig.section())
    try:
        result = cli.json("run", "robot.yaml")
    finally:
        rig.wire.unplug()
    steps = [
        each
        for each in Recording(cli.folder / result["recording"])
        if not isinstance(each, Picture)
    ]
    (ball,) = steps[-1].gaze.tracks
    true_deg = -degrees(atan(70.5 / 80 * tan(radians(30))))
    assert degrees(ball.pan_rad) == pytest.approx(true_deg, abs=0.5)  # wherever the head went
    assert len(steps) == result["steps"]
    assert "ball" in (cli.folder / result["report"]).read_text()


def test_a_run_on_a_stream_stops_cleanly_and_keeps_both_passwords_out_of_everything(cli):
    rig, log = Rig.plug_in("onvif", cli.folder), cli.folder / "log.txt"
    with closing(RtspCamera(red_square)) as server, log.open("w") as stream:
        write_robot(cli.folder, server.address, rig.section())
        command = [sys.executable, "-m", "taskgaze", "run", "robot.yaml", "--out", "out"]
        with subprocess.Popen(command, cwd=cli.folder, stdout=stream, stderr=stream) as run:
            try:
                wait_for(lambda: "Bids: ball" in log.read_text(), timeout_s=200)
                server.plugged_in = False
                wait_for(lambda: "rtsp://***@" in log.read_text())
            finally:
                run.send_signal(signal.SIGINT)
    rig.wire.unplug()
    assert run.returncode == 0, log.read_text()
    (recording,) = (cli.folder / "out").glob("*.mcap")
    assert not Recording(recording).flaw
    written = b"".join(file.read_bytes() for file in [log, *(cli.folder / "out").iterdir()])
    assert not any(secret.encode() in written for secret in (PASSWORD, "p@ss", "p%40ss"))


def test_a_mistake_leaves_no_recording_behind(cli):
    write_robot(
        cli.folder, 63, {"pan_limits_deg": [0, 0], "tilt_limits_deg": [0, 0], "max_speed_deg_s": 1}
    )
    assert "no camera at /dev/video63" in cli.error("run", "robot.yaml", "--record", "run.mcap")
    assert not (cli.folder / "run.mcap").exists()


def test_the_live_view_marks_the_winner_and_keeps_names_as_text():
    view, screen = LiveBids("robot.yaml"), Console(file=io.StringIO(), width=100)
    bids = {"[red]door": 0.25, "person": 1.5}
    view.show(
        Gaze(stamp_s=0, pan_rad=0, tilt_rad=0, winner="person", reason="[b]why", bids=bids), 9
    )
    screen.print(view)
    heading, _, door, person, reason = screen.file.getvalue().splitlines()
    assert heading.startswith("robot.yaml, step 1 of 9")
    assert door.split()[:2] == ["[red]door", "0.250"]
    assert person.split()[:3] == [">", "person", "1.500"]
    assert reason == "[b]why"
