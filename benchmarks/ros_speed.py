"""The time from an image to the head's command, through real nodes running freely."""

import sys
import time
from math import radians
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from rclpy.qos import QoSProfile
from sensor_msgs.msg import Image
from taskgaze_msgs.msg import Gaze

from benchmarks.tables import print_table
from taskgaze.ros.images import image_message
from taskgaze.ros.messages import header
from tests.ros.devices import ball_picture, robot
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
        latencies_ms = _latencies_ms(rig, size_px, balls, reliable)
    answered = latencies_ms[np.isfinite(latencies_ms)]
    quarters = [np.median(part) for part in np.array_split(answered, 4)]
    figures = (*np.percentile(answered, [50, 99]), quarters[-1] - quarters[0])
    return [name, f"{len(answered)} of {FRAMES}", *(f"{each:.1f}" for each in figures)]


def _latencies_ms(rig: Rig, size_px: tuple[int, int], balls: int, reliable: bool) -> np.ndarray:
    places_rad = [(radians(5.5 * n - 25), radians(18 * (n % 2) - 9)) for n in range(max(balls, 1))]
    pictures = np.array([ball_picture(size_px, place, (0, 0)) for place in places_rad])
    image = image_message(
        np.where(pictures[..., 1:2].min(0) == 0, [220, 0, 0], 128).astype("u1"), header(0)
    )
    publisher = rig.node.create_publisher(
        Image, "image_raw", QoSProfile(depth=1) if reliable else BEST_EFFORT
    )
    sent_s: dict[int, float] = {}
    answered_s: dict[int, float] = {}

    def send() -> None:
        image.header = header(stamp_s := round(time.time(), 3))
        sent_s[round(stamp_s * 1e3)] = time.perf_counter()
        publisher.publish(image)

    def note(gaze: Gaze) -> None:
        stamp = gaze.header.stamp
        answered_s.setdefault(stamp.sec * 1000 + round(stamp.nanosec / 1e6), time.perf_counter())

    rig.node.create_subscription(Gaze, "gaze", note, BEST_EFFORT)
    rig.repeat(send, 1 / RATE_HZ)
    wait_for(lambda: len(answered_s) > WARM_UP_FRAMES)
    first = len(sent_s)
    time.sleep(FRAMES / RATE_HZ + 0.5)
    frames = list(sent_s.items())[first : first + FRAMES]
    return np.array([answered_s.get(key, np.inf) - at_s for key, at_s in frames]) * 1e3


def main() -> None:
    """Print the table."""
    confine_this_program("benchmarks.ros_speed")
    cases = [
        ("640 × 480, best-effort, 3 targets", (640, 480), 3),
        ("640 × 480, reliable, 10 targets, recording", (640, 480), 10, True, "run.mcap"),
        ("1920 × 1080, best-effort, 3 targets", (1920, 1080), 3),
        ("640 × 480, two empty rclpy nodes", (640, 480), 0),
    ]
    print_table(
        "From publishing an image to receiving its gaze, at 30 Hz",
        ["Case", "Answered", "Median (ms)", "99th percentile (ms)", "Last quarter less first (ms)"],
        (measure(*case) for case in cases),
    )


if __name__ == "__main__":
    main()
