"""`taskgaze run --ros`, as a user runs it."""

import ipaddress
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import av
import psutil
import pytest
from taskgaze_msgs.msg import Observation

from taskgaze.recording.reader import RecordedStep, Recording
from taskgaze.ros.node import LATCHED
from tests.ros.rig import PATIENCE_S, wait_for

pytestmark = pytest.mark.usefixtures("confined")


@pytest.mark.parametrize(
    "arguments",
    [
        "walk --seed 3 --set world.steps=6",
        "watch --arbiter oracle --set world.duration_s=1",
        "walk-paper --arbiter random --episode 2 --set world.blocked_share=0.3 --set world.steps=9",
    ],
)
def test_the_nodes_give_the_direct_run_exactly(cli, arguments):
    run = ["run", *arguments.split(), "--out"]
    direct = cli.json(*run, "direct", "--record", "direct.mcap")
    over_ros = cli.json(*run, "ros", "--record", "ros.mcap", "--ros")
    assert over_ros == {**direct, "report": "ros/report.html"}
    steps, pages = [], []
    for name in ("direct", "ros"):
        recording = Recording(cli.folder / f"{name}.mcap")
        steps.append([item for item in recording if isinstance(item, RecordedStep)])
        page = (cli.folder / name / "report.html").read_text()
        with av.open(str(cli.folder / name / "video.mp4")) as video:
            frames = [frame.to_ndarray(format="rgb24").tobytes() for frame in video.decode(video=0)]
        pages.append((re.sub(r'data:video/[^"]*', "", page), frames))
        assert recording.flaw is None
    assert len(steps[0]) == direct["steps"]
    assert steps[0] == steps[1]
    assert pages[0] == pages[1]


class LongRun:
    """A run that is under way, and the processes that it started."""

    def __init__(self, folder, environment=None):
        command = "run walk-paper --ros --set world.steps=5000 --record run.mcap --out out"
        self.process = subprocess.Popen(
            [sys.executable, "-m", "taskgaze", *command.split()],
            cwd=folder,
            env=environment,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self._recording = folder / "run.mcap"

    def __enter__(self):
        wait_for(lambda: self._recording.exists() and self._recording.stat().st_size > 12_000)
        pid = self.process.pid
        self.children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        words = {child: Path(f"/proc/{child}/cmdline").read_text() for child in self.children}
        self.nodes = {
            line.split("\0")[3]: int(child) for child, line in words.items() if "--ros-args" in line
        }
        return self

    def __exit__(self, *_):
        self.process.kill()

    def end(self):
        """Return what was printed, once every process has ended."""
        printed = self.process.communicate(timeout=PATIENCE_S)[1]
        wait_for(lambda: not any(map(is_running, self.children)))
        assert "Traceback" not in printed
        return printed


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def test_four_nodes_share_a_network_of_their_own_and_end_on_ctrl_c(tmp_path):
    with LongRun(tmp_path) as run:
        assert sorted(run.nodes) == ["camera", "gaze_controller", "head", "sim"]
        (network,) = {Path(f"/proc/{pid}/ns/net").readlink() for pid in run.nodes.values()}
        assert network != Path("/proc/self/ns/net").readlink()
        os.killpg(run.process.pid, signal.SIGINT)
        run.end()
    assert run.process.returncode != 0
    recording = Recording(tmp_path / "run.mcap")
    assert list(recording)
    assert recording.flaw is None
    assert not list((tmp_path / "out").glob("*.mp4"))


def test_ctrl_c_during_the_nodes_first_imports_prints_no_traceback(tmp_path):
    run = LongRun(tmp_path)
    parent = psutil.Process(run.process.pid)
    try:
        wait_for(lambda: any(each.cmdline()[2:3] == ["taskgaze.ros"] for each in parent.children()))
        run.children = [child.pid for child in parent.children()]
        os.killpg(parent.pid, signal.SIGINT)
        run.end()
    finally:
        run.process.kill()


def test_with_no_network_of_their_own_the_nodes_bind_only_loopback_and_outlive_no_parent(tmp_path):
    with LongRun(tmp_path, {**os.environ, "PATH": str(tmp_path)}) as run:
        pids = run.nodes.values()
        links = {str(fd.readlink()) for pid in pids for fd in Path(f"/proc/{pid}/fd").iterdir()}
        sockets = [line.split() for line in Path("/proc/net/udp").read_text().splitlines()[1:]]
        bound = {row[1].split(":")[0] for row in sockets if f"socket:[{row[9]}]" in links}
        assert {str(ipaddress.ip_address(bytes.fromhex(each)[::-1])) for each in bound} == {
            "127.0.0.1"
        }
        run.process.kill()
        run.end()


def test_a_node_that_dies_is_named_and_the_rest_are_stopped(tmp_path):
    with LongRun(tmp_path) as run:
        os.kill(run.nodes["head"], signal.SIGKILL)
        assert "The head node was killed by signal 9" in run.end()


def test_the_node_that_does_not_answer_is_named(rig):
    rig.node.create_publisher(Observation, "observation", LATCHED).publish(Observation())

    def names_the_controller():  # it names the camera, rightly, if discovery takes that long
        rig.start("sim", file="walk-paper", timeout_s=2.0)
        assert rig.stop("sim", None) == 1
        return "The gaze_controller node did not answer tick 1 within 2 s." in rig.log("sim")

    wait_for(names_the_controller)


def test_a_mistake_that_a_node_finds_gets_one_message(cli):
    printed = cli.error("run", "walk-paper", "--ros", "--arbiter", "most-to-gian")
    assert len(printed.splitlines()) == 1
    assert "Did you mean 'most-to-gain'?" in printed


def test_without_rclpy_there_is_one_message(tmp_path):
    hidden = "import sys; sys.modules['rclpy'] = None; from taskgaze.cli.main import main; main()"
    command = [sys.executable, "-c", hidden, "run", "walk-paper", "--ros"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("taskgaze: The nodes need rclpy, which is not installed.")
    assert len(result.stderr.splitlines()) == 1
