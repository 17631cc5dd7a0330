import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pybullet
import pytest
from geometry_msgs.msg import Quaternion, Transform, Vector3

from taskgaze.errors import InputError
from taskgaze.geometry.angles import head_axes
from taskgaze.ros.launch_plan import ARGUMENTS, plan
from taskgaze.ros.targets import transformed
from tests.ros.devices import robot

ROOT = Path(__file__).parents[2]


def planned(file, **given):
    defaults = {name: default for name, (default, _) in ARGUMENTS.items()}
    return {each.name: each for each in plan({**defaults, "file": str(file), **given})}


def saved(tmp_path, **head):
    (file := tmp_path / "robot.yaml").write_text(json.dumps(robot(head=head)))
    return file


def test_a_simulation_ends_with_any_node_and_a_robot_restarts_them(tmp_path):
    walk = planned("walk", rviz="True", set="world.steps=5 'arbiter=random'")
    assert [*walk] == ["sim", "camera", "gaze_controller", "head", "robot_state_publisher", "rviz2"]
    assert walk["head"].command == [sys.executable, "-m", "taskgaze.ros", "head"]
    assert walk["head"].parameters["set"] == ["world.steps=5", "arbiter=random"]
    assert (walk["head"].ends_the_run, walk["head"].respawn) == (True, False)
    assert Path(walk["rviz2"].command[-1]).is_file()
    own = planned(saved(tmp_path))
    assert [*own] == ["camera", "gaze_controller", "head", "robot_state_publisher"]
    assert (own["head"].ends_the_run, own["head"].respawn) == (False, True)


def test_a_simulation_keeps_its_cmd_vel_and_clock_from_a_real_robot(tmp_path):
    for process in planned("walk", rviz="true").values():
        assert process.namespace == "sim"
        assert ("/clock", "clock") in process.remappings
    real = planned(saved(tmp_path), use_sim_time="true")["head"]
    assert (real.namespace, dict(real.remappings).get("/clock")) == ("", None)
    assert planned("walk", namespace="left")["head"].namespace == "left"


def test_a_ros2_control_robot_keeps_its_own_description(tmp_path):
    assert "robot_state_publisher" not in planned(saved(tmp_path, driver="ros2_control"))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"rviz": "maybe"}, "rviz"),
        ({"seed": "one"}, "seed"),
        ({"arbiter": "patrl"}, "patrol"),
        ({"set": "head.driver=dynamixl"}, "dynamixel"),
        ({"set": "camera.detector=color"}, "colour"),
    ],
)
def test_a_mistake_stops_the_launch_before_any_node(tmp_path, given, cause):
    with pytest.raises(InputError, match=cause):
        planned(saved(tmp_path), **given)


def test_the_urdf_puts_the_optical_frame_where_the_core_has_the_camera(tmp_path):
    text = planned(saved(tmp_path))["robot_state_publisher"].parameters["robot_description"]
    (file := tmp_path / "head.urdf").write_text(text)
    client = {"physicsClientId": pybullet.connect(pybullet.DIRECT)}
    body = pybullet.loadURDF(str(file), useFixedBase=True, **client)
    for joint, angle_rad in enumerate((0.7, 0.4)):
        pybullet.resetJointState(body, joint, angle_rad, **client)
    limits_rad = pybullet.getJointInfo(body, 1, **client)[8:10]
    place_m, turn = pybullet.getLinkState(body, 2, computeForwardKinematics=True, **client)[4:6]
    pybullet.disconnect(**client)

    assert np.degrees(limits_rad) == pytest.approx((-30, 45))
    optical = Transform(
        translation=Vector3(**dict(zip("xyz", place_m, strict=True))),
        rotation=Quaternion(**dict(zip("xyzw", turn, strict=True))),
    )
    forward, left, up = head_axes(0.7, 0.4)
    expected_m = np.array([0, 0, 1.0]) - 0.2 * left - 0.3 * up + 2 * forward
    assert transformed(np.array([0.2, 0.3, 2.0]), optical) == pytest.approx(expected_m, abs=1e-6)


def test_package_xml_lists_every_ros_package_that_the_nodes_import():
    listed = {each.text for each in ElementTree.parse(ROOT / "package.xml").iter("exec_depend")}
    sources = "\n".join(file.read_text() for file in (ROOT / "src/taskgaze/ros").rglob("*.py"))
    imported = set(re.findall(r"^\s*from (\w+_(?:msgs|srvs|interfaces))\.", sources, re.MULTILINE))
    assert {"sensor_msgs", "vision_msgs"} <= imported <= listed
