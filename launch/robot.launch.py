"""Your own robot: `ros2 launch taskgaze robot.launch.py file:=doorway.yaml namespace:=desk`."""

from launch import LaunchDescription
from taskgaze.ros.launching import describe


def generate_launch_description() -> LaunchDescription:
    """Start the nodes for the robot file."""
    return describe()
