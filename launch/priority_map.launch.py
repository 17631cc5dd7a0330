"""A robot that notices what stands out: `ros2 launch taskgaze priority_map.launch.py`.

It reads `image_raw` and moves no real head. Change the file as in
`set:="camera.source=0 camera.priority.type=learned camera.priority.target=bottle"`.
"""

from launch import LaunchDescription
from taskgaze.files import shipped
from taskgaze.ros.launching import describe


def generate_launch_description() -> LaunchDescription:
    """Start the robot's nodes, `priority_map` among them."""
    return describe(str(shipped("config/notice.yaml")))
