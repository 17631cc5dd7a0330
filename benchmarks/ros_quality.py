"""How soon the head holds and the base stops when a part fails, and how soon all resumes."""

import signal
import time
from collections.abc import Callable
from math import radians
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from geometry_msgs.msg import Twist
from sensor_msgs.msg import JointState
from taskgaze_msgs.msg import TrackArray

from benchmarks.tables import print_table
from taskgaze.ros.messages import stamp_of
from tests.ros.devices import BallCamera, robot
from tests.ros.rig import BEST_EFFORT, Rig, confine_this_program, wait_for

TRIALS = 5
BALL_DEG = (22, 10)
WALKING = ["pavement", "obstacles", "litter"]


def _fail_and_mend(rig: Rig, camera: BallCamera) -> dict[str, tuple[Callable, Callable]]:
    def plug(plugged_in: bool) -> None:
        camera.plugged_in = plugged_in

    return {
        "Camera unplugged": (lambda: plug(False), lambda: plug(True)),
        "Controller killed": (
            lambda: rig.processes["gaze_controller"].send_signal(signal.SIGKILL),
            lambda: (rig.stop("gaze_controller", None), rig.start("gaze_controller")),
        ),
    }


def _row(name: str, trials_s: list[tuple[float, float]]) -> list[str]:
    stopped_s, resumed_s = np.transpose(trials_s)
    return [name, f"{np.median(stopped_s):.2f}", f"{stopped_s.max():.2f}", f"{resumed_s.max():.2f}"]


def head_rows(rig: Rig) -> list[list[str]]:
    """Fail each part while a patrol has the head at full speed."""
    rig.write({**robot({"source": "camera/image_raw", "detector": "colour"}), "arbiter": "patrol"})
    rig.start("camera", "gaze_controller", "head")
    camera, joints = BallCamera(rig, BALL_DEG, 0.1), rig.collect(JointState, "joint_states")

    def sweeps_inwards() -> bool:
        if len(joints) < 2:
            return False
        before, now = (abs(each.position[0]) for each in joints[-2:])
        return before - now > radians(2) and now < radians(60)

    def trial(fail: Callable, mend: Callable) -> tuple[float, float]:
        wait_for(sweeps_inwards)
        fail()
        failed_s = time.time()
        time.sleep(0.8)
        recent = [(stamp_of(each), each.position[0]) for each in joints[-60:]]
        stopped_s = min(stamp_s for stamp_s, pan_rad in recent if pan_rad == recent[-1][1])
        mend()
        mended_s = time.time()
        wait_for(lambda: joints[-1].position[0] != recent[-1][1])
        return stopped_s - failed_s, time.time() - mended_s

    return [
        _row(f"{name}: the head is still", [trial(*pair) for _ in range(TRIALS)])
        for name, pair in _fail_and_mend(rig, camera).items()
    ]


def base_rows(rig: Rig) -> list[list[str]]:
    """Fail each part while the walking behaviours drive the base."""
    rig.write(robot({"source": "camera/image_raw"}, behaviours=WALKING))
    rig.start("camera", "gaze_controller", "head")
    camera, speeds = BallCamera(rig, BALL_DEG, 0.0), []
    rig.node.create_subscription(
        Twist, "cmd_vel", lambda twist: speeds.append((time.time(), twist.linear.x)), BEST_EFFORT
    )

    def trial(fail: Callable, mend: Callable) -> tuple[float, float]:
        wait_for(lambda: speeds and speeds[-1][1])
        time.sleep(0.3)
        fail()
        failed_s = time.time()
        wait_for(lambda: not speeds[-1][1])
        stopped_s = min(at_s for at_s, speed in speeds if at_s > failed_s and not speed)
        mend()
        mended_s = time.time()
        wait_for(lambda: speeds[-1][1])
        return stopped_s - failed_s, time.time() - mended_s

    return [
        _row(f"{name}: cmd_vel is zero", [trial(*pair) for _ in range(TRIALS)])
        for name, pair in _fail_and_mend(rig, camera).items()
    ]


def estimate_row(rig: Rig) -> list[object]:
    """Sweep the head across a still ball whose frames come 100 ms late."""
    camera = {"width_px": 640, "height_px": 480, "source": "camera/image_raw", "detector": "colour"}
    rig.write({**robot(camera), "arbiter": "patrol"})
    rig.start("camera", "gaze_controller", "head")
    BallCamera(rig, BALL_DEG, 0.1, (640, 480))
    arrays = rig.collect(TrackArray, "tracks")
    wait_for(lambda: sum(bool(array.tracks) for array in list(arrays)) >= 240)
    aims_rad = [(track.pan_rad, track.tilt_rad) for array in list(arrays) for track in array.tracks]
    errors_deg = np.hypot(*(np.degrees(aims_rad) - BALL_DEG).T)
    return [len(errors_deg), f"{np.median(errors_deg):.2f}", f"{errors_deg.max():.2f}"]


def _on_a_rig(measure: Callable[[Rig], list]) -> list:
    with TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        return measure(rig)


def main() -> None:
    """Print the tables."""
    confine_this_program("benchmarks.ros_quality")
    print_table(
        f"Faults, {TRIALS} trials each",
        ["Fault and response", "Median (s)", "Worst (s)", "Moving again after, worst (s)"],
        (row for measure in (head_rows, base_rows) for row in _on_a_rig(measure)),
    )
    print_table(
        "A still ball, with the head sweeping at 120°/s and frames 100 ms late",
        ["Estimates", "Median error (°)", "Worst error (°)"],
        [_on_a_rig(estimate_row)],
    )


if __name__ == "__main__":
    main()
