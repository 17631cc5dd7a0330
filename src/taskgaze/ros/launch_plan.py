"""Which processes a launch file starts, and how. It needs no `launch`, so tests can run it too."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from taskgaze.controller import GazeController
from taskgaze.errors import InputError
from taskgaze.files import shipped
from taskgaze.heads import DRIVERS
from taskgaze.robot import HeadSettings
from taskgaze.ros.joints import OWN_JOINTS
from taskgaze.ros.ros2_control import control_settings
from taskgaze.ros.table import command_for, nodes_for
from taskgaze.routines.perception import configure_routines
from taskgaze.scenario import load_scenario

ARGUMENTS = {
    "namespace": ("", "Put every node and topic under this name; a simulation's is `sim`."),
    "set": ("", "Changes to the file: KEY=VALUE, with spaces between several."),
    "world": ("", "Simulate the file's robot in this world, such as watch."),
    "arbiter": ("", "Overrides the file's arbiter."),
    "seed": ("0", "The same seed gives the same result."),
    "out": ("out/ros", "Where a simulation leaves its report."),
    "speed": ("1.0", "A simulation's pace, in times real time; 0 is flat out."),
    "record": ("", "An MCAP file to record the run to."),
    "params_file": ("", "A ROS parameter file for the nodes."),
    "use_sim_time": ("false", "Take the time from /clock, as with a bag or Gazebo."),
    "urdf": ("true", "Publish the head's URDF and TF, unless ros2_control has the joints."),
    "rviz": ("false", "Start RViz."),
}
# As Nav2 does it: each namespace has a TF tree of its own, with the same frame names.
_OWN_TF = (("/tf", "tf"), ("/tf_static", "tf_static"))


@dataclass(frozen=True)
class Process:
    """One node to start. With a `package`, the command's first word is an executable of it."""

    name: str
    command: Sequence[str]
    parameters: Mapping[str, object]
    package: str | None = None
    namespace: str = ""
    parameter_files: Sequence[str] = ()
    remappings: Sequence[tuple[str, str]] = ()
    respawn: bool = False
    ends_the_run: bool = False


def plan(given: Mapping[str, str]) -> list[Process]:
    """Return the processes for `file` and the `ARGUMENTS`. A mistake raises before any starts."""
    try:
        assignments, seed, speed = (
            shlex.split(given["set"]),
            int(given["seed"]),
            float(given["speed"]),
        )
    except ValueError as error:
        raise InputError(f"Check the arguments set, seed and speed: {error}.") from None
    loaded = load_scenario(given["file"], assignments, given["world"] or None)
    scenario = loaded.with_arbiter(given["arbiter"] or None)
    simulated = scenario.world is not None
    GazeController(scenario, seed)
    configure_routines(scenario.camera)
    DRIVERS.configure(scenario.head.driver, "head.driver")
    clock = {"use_sim_time": simulated or _is_true(given, "use_sim_time")}
    shared = {
        **{
            name: given[name]
            for name in ("file", "world", "arbiter", "out", "record")
            if given[name]
        },
        **({"set": assignments} if assignments else {}),
        "seed": seed,
        "speed": speed,
        **clock,
    }
    processes = [
        Process(
            name,
            command_for(name),
            shared,
            parameter_files=[str(Path(given["params_file"]).resolve())]
            if given["params_file"]
            else [],
            respawn=not simulated,  # a lockstep run cannot be rejoined
            ends_the_run=simulated,
        )
        for name in nodes_for(scenario)
    ]
    if _is_true(given, "urdf") and (simulated or control_settings(scenario.head) is None):
        name, model = "robot_state_publisher", {"robot_description": urdf_of(scenario.head)}
        processes.append(Process(name, [name], {**model, **clock}, package=name))
    if _is_true(given, "rviz"):
        command = ["rviz2", "-d", str(shipped("config/taskgaze.rviz"))]
        processes.append(Process("rviz2", command, clock, package="rviz2"))
    # A simulation's cmd_vel and clock must not reach a real robot on the same network.
    namespace = given["namespace"] or ("sim" if simulated else "")
    remappings = [*_OWN_TF, *([("/clock", "clock")] if simulated else [])]
    return [replace(each, namespace=namespace, remappings=remappings) for each in processes]


def urdf_of(head: HeadSettings) -> str:
    """Return `config/pan_tilt.urdf` with this head's height, limits and speed."""
    robot = ElementTree.parse(shipped("config/pan_tilt.urdf")).getroot()
    for name, (low_rad, high_rad) in zip(OWN_JOINTS, head.limits_rad, strict=True):
        for limit in robot.iterfind(f"joint[@name='{name}']/limit"):
            limit.attrib.update(
                lower=str(low_rad), upper=str(high_rad), velocity=str(head.max_speed_rad_s)
            )
    for origin in robot.iterfind(f"joint[@name='{OWN_JOINTS[0]}']/origin"):
        origin.set("xyz", f"0 0 {head.height_m}")
    return ElementTree.tostring(robot, encoding="unicode")


def _is_true(given: Mapping[str, str], name: str) -> bool:
    if (word := given[name].lower()) not in ("true", "1", "false", "0"):
        raise InputError(f"The argument {name} is '{given[name]}'; give true or false.")
    return word in ("true", "1")
