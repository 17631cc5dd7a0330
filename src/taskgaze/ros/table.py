"""The one table of nodes, which `run --ros`, the launch files and the colcon build all read."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from taskgaze.scenario import Scenario


@dataclass(frozen=True)
class Entry:
    """A node's class, as `module:Class`, and whether a scenario needs it."""

    target: str
    is_needed: Callable[["Scenario"], bool] = lambda _: True


NODES = {
    "sim": Entry("taskgaze.ros.nodes.sim:SimNode", lambda scenario: scenario.world is not None),
    "camera": Entry("taskgaze.ros.nodes.camera:CameraNode"),
    "gaze_controller": Entry("taskgaze.ros.nodes.gaze_controller:GazeControllerNode"),
    "head": Entry("taskgaze.ros.nodes.head:HeadNode"),
    "task_model": Entry(
        "taskgaze.ros.nodes.task_model:TaskModelNode",
        lambda scenario: scenario.task_model is not None,
    ),
    # In a simulation the camera's own routine finds the peaks, so that the run stays exact.
    "priority_map": Entry(
        "taskgaze.ros.nodes.priority_map:PriorityMapNode",
        lambda scenario: scenario.camera.priority is not None and scenario.world is None,
    ),
}


def nodes_for(scenario: "Scenario") -> list[str]:
    """Return the names of the nodes that run the scenario."""
    return [name for name, entry in NODES.items() if entry.is_needed(scenario)]


def command_for(name: str) -> list[str]:
    """Return the command that starts a node, to which `--ros-args` may be added."""
    return [sys.executable, "-m", "taskgaze.ros", name]
