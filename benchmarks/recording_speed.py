"""What recording costs a step, how fast a replay is, and what lockstep over ROS adds to a run."""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.tables import print_table
from taskgaze import Detection, GazeController, Observation
from taskgaze.experiments.replay import replay_and_report
from taskgaze.recording.reader import Recording
from taskgaze.recording.recorder import Recorder
from taskgaze.scenario import Scenario
from tests.ros.devices import robot
from tests.ros.rig import confine_this_program

RATE_HZ, STEPS = 30, 600


def recording_row(folder: Path, targets: int) -> list[object]:
    """Record and replay 20 s of a 640 × 480 camera that sees so many targets."""
    behaviours = [{"type": "track", "label": "person"}, "explore"]
    scenario = Scenario.model_validate(robot({"width_px": 640, "height_px": 480}, (), behaviours))
    rng, controller = np.random.default_rng(0), GazeController(scenario)
    rgb = cv2.resize(rng.integers(256, size=(30, 40, 3), dtype=np.uint8), (640, 480))
    places_px = rng.uniform((0, 0), (640, 480), (targets, 2))
    costs_s, path = [], folder / f"{targets}.mcap"
    with Recorder(path, scenario, 0) as recorder:
        for step in range(STEPS):
            found_px = (places_px + rng.normal(size=places_px.shape)).tolist()
            detections = [Detection(label="person", u_px=u, v_px=v) for u, v in found_px]
            gaze = controller.step(
                seen := Observation(stamp_s=step / RATE_HZ, detections=detections)
            )
            started_s = time.process_time()
            recorder.add(seen, gaze, rgb)
            costs_s.append(time.process_time() - started_s)
    started_s = time.process_time()
    summary = replay_and_report(Recording(path), folder / str(targets)).summary()
    speed = STEPS / RATE_HZ / (time.process_time() - started_s)
    return [
        targets,
        *(f"{cost_ms:.2f}" for cost_ms in np.percentile(costs_s, [50, 99]) * 1e3),
        f"{path.stat().st_size / 1e6 * 60 * RATE_HZ / STEPS:.0f}",
        f"{summary['reproduced']} of {summary['steps']}",
        f"{speed:.1f}×",
    ]


def lockstep_row(folder: Path, scenario: str) -> list[object]:
    """Run a scenario from the command line, directly and over ROS."""
    row: list[object] = [f"`{scenario}`"]
    for extra in ([], ["--ros"]):
        command = [sys.executable, "-m", "taskgaze", "run", scenario, "--json", *extra]
        started_s = time.perf_counter()
        result = subprocess.run(command, cwd=folder, capture_output=True, check=True)
        row += [f"{time.perf_counter() - started_s:.1f}", json.loads(result.stdout)["return"]]
    return row


def main() -> None:
    """Print the tables."""
    confine_this_program("benchmarks.recording_speed")
    with TemporaryDirectory() as name:
        print_table(
            "Recording and replay, in processor time",
            [
                "Targets",
                "A step, median (ms)",
                "99th percentile (ms)",
                "MB a minute",
                "Reproduced",
                "Replay with its report, against real time",
            ],
            (recording_row(Path(name), targets) for targets in (3, 30)),
        )
        print_table(
            "A whole run, start-up and report included",
            ["Scenario", "Direct (s)", "Return", "Over ROS (s)", "Return"],
            (lockstep_row(Path(name), scenario) for scenario in ("walk-paper", "walk")),
        )


if __name__ == "__main__":
    main()
