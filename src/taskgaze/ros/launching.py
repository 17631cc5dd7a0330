"""What the launch files share: the table's nodes for a scenario, with TF and perhaps RViz."""

from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchDescription
from taskgaze.ros.launch_plan import ARGUMENTS, Process, plan


def describe(file: str | None = None, **defaults: str) -> Any:
    """Return the launch description of a scenario; with no `file`, the user must give one."""
    arguments = [
        DeclareLaunchArgument(
            "file", default_value=file, description="The robot file, or a scenario's name."
        ),
        *(
            DeclareLaunchArgument(name, default_value=defaults.get(name, default), description=text)
            for name, (default, text) in ARGUMENTS.items()
        ),
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_actions)])


def _actions(context: Any) -> list[Any]:
    return [_action(process) for process in plan(context.launch_configurations)]


def _action(process: Process) -> Any:
    # Launch would otherwise read each text as YAML.
    parameters = {
        name: ParameterValue(value, value_type=str) if isinstance(value, str) else value
        for name, value in process.parameters.items()
    }
    return Node(
        package=process.package,
        executable=process.command[0],
        arguments=process.command[1:],
        exec_name=process.name,
        namespace=process.namespace or None,
        parameters=[parameters, *process.parameter_files],
        remappings=process.remappings,
        output="screen",
        respawn=process.respawn,
        respawn_delay=1.0,
        on_exit=Shutdown() if process.ends_the_run else None,
    )
