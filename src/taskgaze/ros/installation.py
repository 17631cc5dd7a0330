"""Checking that ROS and our messages can be used, with the fix if they cannot."""

from importlib.util import find_spec

from taskgaze.errors import MissingExtraError

_FIX = "Source a ROS 2 workspace built from ros_ws/ (see docs/ros.md), or run `make setup`."


def require_ros() -> None:
    """Raise `MissingExtraError` unless rclpy and `taskgaze_msgs` are installed."""
    for package in ("rclpy", "taskgaze_msgs"):
        if find_spec(package) is None:
            raise MissingExtraError(f"The nodes need {package}, which is not installed. {_FIX}")


def require_current_messages() -> None:
    """Refuse messages built from another version: rclpy would drop their new fields silently."""
    import taskgaze_msgs.msg

    from taskgaze.ros.interfaces import definitions

    for name, lines in definitions().items():
        built = getattr(taskgaze_msgs.msg, name.split("/")[1], None)
        fields = built and list(built.get_fields_and_field_types())
        if fields != [line.split()[1] for line in lines]:
            raise MissingExtraError(f"The installed {name} is out of date. Rebuild it: {_FIX}")
