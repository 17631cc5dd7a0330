import time
from math import degrees

import numpy as np
import pytest

from taskgaze.cameras import CameraError
from taskgaze.experiments.live import LiveRobot
from taskgaze.heads.mount import MountedHead
from taskgaze.health import Level
from taskgaze.routines import Findings
from taskgaze.scenario import Scenario
from tests.cameras.scenes import CameraOnHead, Wall
from tests.heads.rigs import wait_for

BALL = {"type": "track", "label": "red ball", "count": 1}
FAR_DOOR = {"type": "revisit", "pan_deg": 170, "tilt_deg": 0, "every_s": 0.1}


class SlowRoutine:
    def __init__(self, settings, context):
        pass

    def measure(self, rgb, view):
        time.sleep(0.5)
        return Findings([])


def robot_on(rig, behaviours, detector="colour", arbiter="most-to-gain", speed_deg_s=30):
    scenario = Scenario(
        camera={
            "width_px": 320,
            "height_px": 240,
            "hfov_deg": 60,
            "delay_s": rig.delay_s,
            "detector": detector,
        },
        head={
            "pan_limits_deg": [-25, 180],
            "tilt_limits_deg": [-20, 20],
            "max_speed_deg_s": speed_deg_s,
        },
        behaviours=behaviours,
        arbiter=arbiter,
    )
    return LiveRobot(scenario, source=rig, mounted=MountedHead(scenario.head, rig.driver))


def until(robot, condition):
    """Return the decisions made before the condition held."""
    made = []
    for decision in robot.decisions(60):
        made += [decision] if decision else []
        if condition():
            return made
    pytest.fail("the condition never held")


@pytest.mark.parametrize("delay_s", [0.1, 0.2])
def test_with_late_frames_a_still_object_stays_within_a_degree_while_the_head_sweeps(delay_s):
    rig = CameraOnHead(Wall(), delay_s)
    with robot_on(rig, [BALL], arbiter="patrol") as robot:
        made = until(robot, lambda: abs(degrees(rig.moves[-1][1])) > 22)
    estimates_deg = np.degrees([(t.pan_rad, t.tilt_rad) for each in made for t in each.gaze.tracks])
    assert np.ptp([each.seen.pan_rad for each in made]) > np.radians(10)
    # The median, since a busy machine holds up the odd frame by more than the stated delay.
    assert np.median(np.abs(estimates_deg - (12, 4)), axis=0).max() < 1


def test_the_head_holds_while_the_camera_is_unplugged_and_resumes():
    rig = CameraOnHead(Wall(), 0.0)
    with robot_on(rig, [FAR_DOOR], speed_deg_s=10) as robot:
        until(robot, lambda: len(rig.moves) > 5)
        rig.fault = CameraError("The cable is out.")
        until(robot, lambda: robot.health["camera"].message == "The cable is out.")
        until(robot, lambda: robot.health["head"].level == Level.WARN)
        held = rig.moves[-1][1]
        assert list(filter(None, robot.decisions(0.6))) == []
        assert abs(degrees(rig.moves[-1][1] - held)) < 0.5  # its braking distance is 0.4°
        rig.fault = None
        until(robot, lambda: rig.moves[-1][1] > held + 0.02)


def test_a_slow_camera_does_not_stop_the_head_between_its_frames():
    rig = CameraOnHead(Wall(), 0.0, period_s=0.4)
    with robot_on(rig, [FAR_DOOR], speed_deg_s=10) as robot:
        made = until(robot, lambda: degrees(rig.moves[-1][1]) > 30)
    assert len(made) < 30 / (10 * 0.2)  # the decisions needed if each goal lapsed


def test_a_slow_detector_does_not_stop_the_head_but_a_hung_one_does():
    rig = CameraOnHead(Wall(), 0.0)
    with robot_on(rig, [FAR_DOOR], f"{__name__}:SlowRoutine", speed_deg_s=10) as robot:
        made = until(robot, lambda: degrees(rig.moves[-1][1]) > 12)
        assert len(made) < 12 / (10 * 0.12)  # the decisions needed if each goal lapsed
        wait_for(lambda: robot.health["head"].message == "Holding: goals have stopped.")
        assert robot.health["camera"].level == Level.OK
