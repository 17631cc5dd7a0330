"""The sandwich maker and its task model, in lockstep: `ros2 launch taskgaze sandwich.launch.py`."""

from launch import LaunchDescription
from taskgaze.ros.launching import describe


def generate_launch_description() -> LaunchDescription:
    """Start the simulation and its nodes."""
    return describe("sandwich", out="out/sandwich")
