"""How soon heads hold, how well late frames are placed, calibration's error and detectors' hits."""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from math import radians
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.letterbox import restore
from benchmarks.tables import print_table
from taskgaze.cameras.calibration import calibrate
from taskgaze.experiments.live import LiveRobot
from taskgaze.heads.mount import MountedHead
from taskgaze.heads.servo import HeadServo
from taskgaze.robot import CameraSettings, Context, HeadSettings
from taskgaze.routines import Frame
from taskgaze.routines.perception import Perception
from taskgaze.scenario import Scenario
from tests.cameras.scenes import CameraOnHead, Wall
from tests.heads.rigs import Rig, wait_for

CAMERA = {"width_px": 320, "height_px": 240, "hfov_deg": 60}
HEAD = HeadSettings(pan_limits_deg=(-15, 35), tilt_limits_deg=(-20, 20), max_speed_deg_s=60)
TRIALS = 5


def hold_s(rig: Rig, servo: HeadServo, pan_deg: float, trial: int) -> float:
    """Stop the goals at full speed, and time the emulated motor until it is within 0.1° of rest."""
    until_s = time.monotonic() + 0.3 + 0.023 * trial
    while (stopped_s := time.monotonic()) < until_s:
        time.sleep(0.01)
        servo.set_goal(radians(pan_deg), 0.0)
    samples = []
    while (elapsed_s := time.monotonic() - stopped_s) < 0.7:
        samples.append((elapsed_s, rig.pose_deg[0]))
        time.sleep(0.002)
    return max(time_s for time_s, pan in samples if abs(pan - samples[-1][1]) > 0.1)


def hold_rows() -> Iterator[list[str]]:
    """Time the hold of each make."""
    for make in ("xl430", "ax12", "sts3215", "ptu", "visca", "onvif"):
        with tempfile.TemporaryDirectory() as folder:
            rig = Rig.plug_in(make, Path(folder))
            with HeadServo(rig.head()) as servo:
                wait_for(lambda servo=servo: servo.pose_rad)
                times_s = [hold_s(rig, servo, 90 * (-1) ** trial, trial) for trial in range(TRIALS)]
            rig.wire.unplug()
        yield [make, f"{np.median(times_s):.2f}", f"{max(times_s):.2f}"]


def still_object_row(delay_s: float, stated_s: float) -> list[str]:
    """Patrol past a still spot for six seconds."""
    rig = CameraOnHead(Wall(), delay_s)
    scenario = Scenario(
        camera=CAMERA | {"delay_s": stated_s, "detector": "colour"},
        head=HEAD.model_copy(update={"pan_limits_deg": (-35, 55)}),
        behaviours=[{"type": "track", "label": "red ball", "count": 1}],
        arbiter="patrol",
    )
    with LiveRobot(scenario, source=rig, mounted=MountedHead(scenario.head, rig.driver)) as robot:
        tracks = [track for each in robot.decisions(6) if each for track in each.gaze.tracks]
    errors_deg = np.hypot(*(np.degrees([(t.pan_rad, t.tilt_rad) for t in tracks]) - (12, 4)).T)
    return [f"{delay_s}", f"{stated_s}", f"{np.median(errors_deg):.2f}", f"{errors_deg.max():.2f}"]


def calibration_row(hfov_deg: float, delay_s: float, pan_sign: int) -> list[object]:
    """Calibrate a rendered camera whose file says 60° and no delay."""
    rig = CameraOnHead(Wall(hfov_deg), delay_s, ((pan_sign, 0), (0, 1)))
    found = calibrate(CameraSettings(**CAMERA), HEAD, rig, MountedHead(HEAD, rig.driver))
    return [
        hfov_deg,
        f"{found.hfov_deg:.1f}",
        delay_s,
        f"{found.delay_s:.3f}",
        pan_sign,
        found.signs[0],
    ]


def bottle_row(detector: str, data: Path) -> list[str]:
    """Count the images in which a detection's centre is inside the labelled bottle."""
    boxes_px = {
        trial["name"]: np.array(trial["bbox"]) / 2
        for file in data.glob("*.json")
        for trial in json.loads(file.read_text())
        if trial["task"] == "bottle"
    }
    camera = CameraSettings(width_px=840, height_px=525, hfov_deg=60, detector=detector)
    perception = Perception(Context(camera, HEAD, np.random.default_rng(0), labels=("bottle",)))
    hits, others = [], []
    for file in sorted(data.rglob("*.jpg")):
        left, top, width, height = boxes_px[file.name]
        found = perception.observe(Frame(np.array(Image.open(file).convert("RGB")), 0, 0, 0))
        inside = [
            0 <= d.u_px - left <= width and 0 <= d.v_px - top <= height for d in found.detections
        ]
        hits.append(any(inside))
        others.append(inside.count(False))
    return [f"`{detector}`", f"{sum(hits)} of {len(hits)}", f"{np.mean(others):.2f}"]


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds coco_search18")
    data = parser.parse_args().data
    print_table(
        "From the last goal to a still head", ["Head", "Median, s", "Worst, s"], hold_rows()
    )
    print_table(
        "A still object while the head sweeps",
        ["Camera's delay, s", "`delay_s`", "Median error, °", "Worst, °"],
        (still_object_row(*each) for each in ((0.1, 0.1), (0.2, 0.2), (0.1, 0.0))),
    )
    print_table(
        "Calibration",
        ["Field of view, °", "Found", "Delay, s", "Found", "Pan sign", "Found"],
        (calibration_row(*each) for each in ((42, 0.05, 1), (68, 0.25, -1), (90, 0.8, 1))),
    )
    if data:
        with tempfile.TemporaryDirectory() as folder:
            as_shown = restore(data / "coco_search18", Path(folder))
            print_table(
                "Finding bottles",
                ["Detector", "Found", "Other boxes an image"],
                (bottle_row(each, as_shown) for each in ("person", "open-vocabulary")),
            )


if __name__ == "__main__":
    main()
