"""The `ros2_control` head driver. Its settings can be checked where ROS is not installed."""

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from taskgaze.heads import DRIVERS, DriverSettings, HeadError
from taskgaze.robot import HeadSettings
from taskgaze.ros.installation import require_ros
from taskgaze.ros.joints import OWN_JOINTS, JointReader
from taskgaze.routines.outside import TOPIC_PATTERN

if TYPE_CHECKING:
    from taskgaze.ros.control_link import ControlLink

_SHORTEST_PERIODS = 1.5  # a move outlasts the wait for the next one, so the head never pauses


class Ros2ControlSettings(DriverSettings):
    """A joint trajectory controller or a forward position controller, with `joint_states`."""

    controller: str = Field("head_controller", pattern=TOPIC_PATTERN, description="Its name.")
    interface: Literal["trajectory", "position"] = Field(
        "trajectory", description="Use its `joint_trajectory` topic, or its `commands`."
    )
    pan_joint: str = Field(OWN_JOINTS[0], description="A fixed axis's is unused unless it is set.")
    tilt_joint: str = Field(OWN_JOINTS[1], description="Likewise.")
    tilt_first: bool = Field(False, description="The position controller lists tilt, then pan.")

    def joints(self, head: HeadSettings) -> list[str | None]:
        """Return the names of pan and tilt, or None for an axis that has no joint."""
        return [
            getattr(self, key) if low < high or key in self.model_fields_set else None
            for key, (low, high) in zip(("pan_joint", "tilt_joint"), head.limits_rad, strict=True)
        ]

    def reader(self, head: HeadSettings) -> JointReader:
        """Return a reader of these joints, in the controller's own angles."""
        return JointReader(self.joints(head), self.to_device(*head.clamp(0.0, 0.0)))


class Ros2ControlHead:
    """Streams the guard's ramp to a controller, and judges progress from `joint_states`."""

    Settings = Ros2ControlSettings

    def __init__(self, settings: Ros2ControlSettings, head: HeadSettings) -> None:
        require_ros()
        self._settings, self._head = settings, head
        self._link: ControlLink | None = None

    def open(self) -> None:
        from taskgaze.ros.control_link import ControlLink

        settings = self._settings
        self._link = ControlLink(
            settings.controller, settings.interface, settings.reader(self._head)
        )
        self._link.connect()
        self.move(*self.read())  # ends any move that an earlier run left going

    def read(self) -> tuple[float, float]:
        return self._open_link.read()

    def move(self, pan_rad: float, tilt_rad: float) -> None:
        link, goal_rad = self._open_link, (pan_rad, tilt_rad)
        named = [
            (n, x) for n, x in zip(self._settings.joints(self._head), goal_rad, strict=True) if n
        ]
        # The controller starts each new move from where the head is, not from the last goal.
        turn_rad = max(abs(goal - now) for goal, now in zip(goal_rad, link.pose_rad, strict=True))
        duration_s = max(
            turn_rad / self._head.max_speed_rad_s, _SHORTEST_PERIODS / self._settings.rate_hz
        )
        link.send(dict(named[::-1] if self._settings.tilt_first else named), duration_s)

    def close(self) -> None:
        link, self._link = self._link, None
        if link:
            link.close()

    @property
    def _open_link(self) -> "ControlLink":
        if self._link is None:
            raise HeadError("The link to ros2_control is not open.")
        return self._link


def control_settings(head: HeadSettings) -> Ros2ControlSettings | None:
    """Return the driver's settings if the head is ros2_control's, whose joints are then used."""
    if head.driver.type != "ros2_control":
        return None
    settings: Ros2ControlSettings = DRIVERS.configure(head.driver, "head.driver").settings
    return settings
