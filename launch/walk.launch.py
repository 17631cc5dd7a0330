"""The walking avatar, in lockstep: `ros2 launch taskgaze walk.launch.py rviz:=true`."""

from launch import LaunchDescription
from taskgaze.ros.launching import describe


def generate_launch_description() -> LaunchDescription:
    """Start the simulation and its nodes."""
    return describe("walk", out="out/walk")
