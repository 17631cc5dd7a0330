"""A simulated robot that is asked for a bottle: `ros2 launch taskgaze search.launch.py`.

For your own robot, give its file, and then send goals to the `find` action.
"""

from launch import LaunchDescription
from taskgaze.ros.launching import describe


def generate_launch_description() -> LaunchDescription:
    """Start the simulation and its nodes."""
    return describe("search", out="out/search")
