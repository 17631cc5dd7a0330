"""The nodes left running at 30 Hz, and started and stopped again and again."""

import argparse
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from math import sin
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from sensor_msgs.msg import JointState
from taskgaze_msgs.msg import Gaze

from benchmarks.tables import print_table
from tests.ros.devices import BallCamera, robot
from tests.ros.rig import BEST_EFFORT, Rig, confine_this_program, wait_for

NODES = ("camera", "gaze_controller", "head")
BEHAVIOURS = [
    {"type": "track", "label": "red ball"},
    {"type": "revisit", "name": "door", "pan_deg": 95, "tilt_deg": 0, "every_s": 4},
    "explore",
]
PARTS, STOPS = 4, 20


class Tally:
    """What the nodes have sent since the last `clear`."""

    def __init__(self, rig: Rig, delay_s: float) -> None:
        self._delay_s, self._stamp_s = delay_s, 0.0
        self.clear()
        rig.node.create_subscription(Gaze, "gaze", self._note_gaze, BEST_EFFORT)
        rig.node.create_subscription(JointState, "joint_states", self._note_pose, BEST_EFFORT)

    def clear(self) -> None:
        self.ages_s: list[float] = []
        self.covariances = self.invalid = self.outside = 0

    def _note_gaze(self, gaze: Gaze) -> None:
        if gaze.stamp_s != self._stamp_s:
            self._stamp_s = gaze.stamp_s
            self.ages_s.append(time.time() - gaze.stamp_s - self._delay_s)
            for track in gaze.tracks:
                a, b, c, d = track.covariance_rad2
                self.covariances += 1
                self.invalid += not (np.isclose(b, c) and a > 0 and 0 < a * d - b * c < np.inf)

    def _note_pose(self, joints: JointState) -> None:
        pan_deg, tilt_deg = np.degrees(joints.position).round(9)
        self.outside += not (-100 <= pan_deg <= 100 and -30 <= tilt_deg <= 45)


class Robot:
    """Three nodes that follow a ball as it wanders in and out of the head's reach."""

    def __init__(self, rig: Rig, record: str, phase_rad: float) -> None:
        rig.write(robot({"source": "camera/image_raw", "detector": "colour"}, (), BEHAVIOURS))
        rig.start(*NODES, record=record)
        camera, self._tally = BallCamera(rig, (0, 0), 0.1), Tally(rig, 0.1)

        def wander() -> None:
            camera.ball_rad = 2.5 * sin(time.time() / 20 + phase_rad), 0.3 * sin(time.time() / 7)

        rig.repeat(wander, 1 / 30)
        wait_for(lambda: len(self._tally.ages_s) > 300)
        self._name = "recording" if record else "not recording"
        self._nodes = [psutil.Process(rig.processes[name].pid) for name in NODES]
        self._used_s = 0.0

    def figures(self) -> list[object]:
        """Return how it has done since the last call."""
        tally, before_s = self._tally, self._used_s
        self._used_s = sum(sum(node.cpu_times()[:2]) for node in self._nodes)
        row = [
            self._name,
            len(tally.ages_s),
            "{:.0f}, {:.0f}".format(*1e3 * np.percentile(tally.ages_s, [50, 99])),
            f"{1e3 * (self._used_s - before_s) / len(tally.ages_s):.1f}",
            ", ".join(f"{node.memory_info().rss / 2**20:.1f}" for node in self._nodes),
            f"{tally.invalid} of {tally.covariances}",
            tally.outside,
        ]
        tally.clear()
        return row


def soak_rows(first: Rig, second: Rig, minutes: float) -> Iterator[list[object]]:
    """Run two robots side by side, each in its own namespace."""
    robots = [Robot(first, "run.mcap", 0.0), Robot(second, "", 2.0)]
    for each in robots:
        each.figures()  # leaves out the start
    for part in range(1, PARTS + 1):
        time.sleep(minutes * 60 / PARTS)
        yield from ([f"{minutes * part / PARTS:g}", *each.figures()] for each in robots)


def stop_row(folder: Path, how: signal.Signals, count: int) -> list[object]:
    """Stop a run at moments from the nodes' first imports to the middle of the episode."""
    command = [sys.executable, "-m", "taskgaze", "run", "walk-paper", "--ros", "--set"]
    left = tracebacks = 0
    longest_s = 0.0
    for used_s in np.linspace(0.1, 6, count):
        run = psutil.Popen(
            [*command, "world.steps=5000"],
            cwd=folder,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        wait_for(lambda: sum(each.cpu_times().user for each in run.children()) > used_s)  # noqa: B023
        children = run.children()
        stopped_s = time.monotonic()
        (os.killpg if how is signal.SIGINT else os.kill)(run.pid, how)
        tracebacks += b"Traceback" in run.communicate()[1]
        longest_s = max(longest_s, time.monotonic() - stopped_s)
        alive = psutil.wait_procs(children, 5)[1]
        left += sum(each.status() != psutil.STATUS_ZOMBIE for each in alive)
    return [how.name, count, left, tracebacks, f"{longest_s:.1f}"]


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["soak", "stops"])
    parser.add_argument("--minutes", type=float, default=20)
    arguments = parser.parse_args()
    confine_this_program("benchmarks.ros_soak")
    with TemporaryDirectory() as folder, TemporaryDirectory() as other:
        if arguments.part == "stops":
            hows = signal.SIGINT, signal.SIGKILL
            print_table(
                "Starting and stopping",
                ["Signal", "Runs", "Processes left", "Tracebacks", "Slowest stop (s)"],
                (stop_row(Path(folder), how, STOPS // len(hows)) for how in hows),
            )
            return
        with Rig(Path(folder)) as first, Rig(Path(other)) as second:
            print_table(
                "A long run",
                [
                    "Up to minute",
                    "Robot",
                    "Decisions",
                    "Age: median, 99th (ms)",
                    "Processor time each (ms)",
                    "Memory of each node (MiB)",
                    "Invalid covariances",
                    "Poses past a limit",
                ],
                soak_rows(first, second, arguments.minutes),
            )


if __name__ == "__main__":
    main()
