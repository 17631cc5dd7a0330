"""The time from a message to its answer, through real nodes running freely."""

import json
import sys
import time
from itertools import chain, starmap
from math import radians
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from rclpy.qos import QoSProfile
from sensor_msgs.msg import Image
from taskgaze_msgs.msg import Gaze, Peaks, TaskState

from benchmarks.tables import print_table
from taskgaze.records import TaskEvidence
from taskgaze.ros.images import image_message
from taskgaze.ros.messages import header, to_message
from tests.ros.devices import FIXED, ball_picture, robot
from tests.ros.rig import BEST_EFFORT, Rig, confine_this_program, wait_for

RATE_HZ, WARM_UP_FRAMES, FRAMES = 30, 30, 240
BEHAVIOURS = [
    {"type": "track", "label": "red ball"},
    {"type": "revisit", "name": "door", "pan_deg": 70, "tilt_deg": 0, "every_s": 4},
    "explore",
]
# Two rclpy nodes that pass a stamp along the same path and do nothing else.
RELAY = """
import sys, rclpy
from rclpy.qos import qos_profile_sensor_data as qos
from sensor_msgs.msg import Image
from taskgaze_msgs.msg import Gaze, Observation
rclpy.init()
node = rclpy.create_node(sys.argv[1])
first = sys.argv[1] == "first"
kind = Observation if first else Gaze
out = node.create_publisher(kind, "observation" if first else "gaze", 1)
source = (Image, "image_raw") if first else (Observation, "observation")
node.create_subscription(*source, lambda m: out.publish(kind(header=m.header)), qos)
try:
    rclpy.spin(node)
except (KeyboardInterrupt, rclpy.executors.ExternalShutdownException):
    pass
"""


def measure(
    name: str, size_px: tuple[int, int], balls: int, reliable: bool = False, record: str = ""
) -> list[object]:
    """Return a table's row. With no balls, the bare relay stands in for the nodes."""
    with TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        camera = {
            "width_px": 640,
            "height_px": 640 * size_px[1] // size_px[0],
            "detector": "colour",
        }
        rig.write(robot(camera, behaviours=BEHAVIOURS))
        if balls:
            rig.start("camera", "gaze_controller", "head", record=record)
        else:
            for relay in ("first", "second"):
                rig.run(relay, [sys.executable, "-c", RELAY, relay], {"unused": 0})
        qos = QoSProfile(depth=1) if reliable else BEST_EFFORT
        return _timed_row(name, rig, ("image_raw", _picture(size_px, balls), qos), (Gaze, "gaze"))


def measure_map(name: str, size_px: tuple[int, int]) -> list[object]:
    """Time the `priority_map` node, from an image to its peaks."""
    with TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        camera = {"width_px": 640, "height_px": 640 * size_px[1] // size_px[0]}
        rig.write(robot(camera, FIXED, ["notice"]))
        rig.start("priority_map")
        question = "image_raw", _picture(size_px, 3), BEST_EFFORT
        return _timed_row(name, rig, question, (Peaks, "priority_peaks"))


def measure_task(name: str, free_steps: int) -> list[object]:
    """Time the `task_model` node, on a task whose steps may come in any order."""
    with TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        steps = {f"step {n}": {"objects": f"thing {n}"} for n in range(free_steps)}
        Path(folder, "task.yaml").write_text(json.dumps({"steps": steps}), encoding="utf-8")
        rig.write({**robot(), "task_model": {"task": "task.yaml"}})
        rig.start("task_model")
        evidence = to_message(TaskEvidence(stamp_s=0.0, gaze_object="thing 0"))
        question = "task_evidence", evidence, QoSProfile(depth=1)
        return _timed_row(name, rig, question, (TaskState, "task_state"))


def _picture(size_px: tuple[int, int], balls: int) -> Image:
    places_rad = [(radians(5.5 * n - 25), radians(18 * (n % 2) - 9)) for n in range(max(balls, 1))]
    pictures = np.array([ball_picture(size_px, place, (0, 0)) for place in places_rad])
    return image_message(
        np.where(pictures[..., 1:2].min(0) == 0, [220, 0, 0], 128).astype("u1"), header(0)
    )


def _timed_row(
    name: str, rig: Rig, question: tuple[str, Any, QoSProfile], answer: tuple[type, str]
) -> list[object]:
    """Publish one message again and again, and time the answers that bear its stamps."""
    topic, message, qos = question
    publisher = rig.node.create_publisher(type(message), topic, qos)
    sent_s: dict[int, float] = {}
    answered_s: dict[int, float] = {}

    def send() -> None:
        message.header = header(stamp_s := round(time.time(), 3))
        if hasattr(message, "stamp_s"):
            message.stamp_s = stamp_s
        sent_s[round(stamp_s * 1e3)] = time.perf_counter()
        publisher.publish(message)

    def note(reply: Any) -> None:
        stamp = reply.header.stamp
        answered_s.setdefault(stamp.sec * 1000 + round(stamp.nanosec / 1e6), time.perf_counter())

    rig.node.create_subscription(*answer, note, BEST_EFFORT)
    rig.repeat(send, 1 / RATE_HZ)
    wait_for(lambda: len(answered_s) > WARM_UP_FRAMES)
    first = len(sent_s)
    time.sleep(FRAMES / RATE_HZ + 0.5)
    frames = list(sent_s.items())[first : first + FRAMES]
    times_ms = np.array([answered_s[key] - at_s for key, at_s in frames if key in answered_s]) * 1e3
    quarter = max(len(times_ms) // 4, 1)
    growth_ms = np.median(times_ms[-quarter:]) - np.median(times_ms[:quarter])
    figures = (*np.percentile(times_ms, [50, 99]), growth_ms)
    return [name, f"{len(times_ms)} of {FRAMES}", *(f"{each:.1f}" for each in figures)]


def main() -> None:
    """Print the table."""
    confine_this_program("benchmarks.ros_speed")
    cases = [
        ("640 × 480, best-effort, 3 targets", (640, 480), 3),
        ("640 × 480, reliable, 10 targets, recording", (640, 480), 10, True, "run.mcap"),
        ("1920 × 1080, best-effort, 3 targets", (1920, 1080), 3),
        ("640 × 480, two empty rclpy nodes", (640, 480), 0),
    ]
    columns = ["Case", "Answered", "Median (ms)", "99th (ms)", "Last quarter less first (ms)"]
    print_table("From an image to its gaze, at 30 Hz", columns, starmap(measure, cases))
    maps = [(f"`priority_map`, {w} × {h}", (w, h)) for w, h in ((640, 480), (1920, 1080))]
    tasks = [(f"`task_model`, {count} steps in any order", count) for count in (5, 8)]
    print_table(
        "The other nodes", columns, chain(starmap(measure_map, maps), starmap(measure_task, tasks))
    )


if __name__ == "__main__":
    main()
