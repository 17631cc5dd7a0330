"""A jointed human figure with a pan-tilt head, posed without physics."""

from collections.abc import Sequence
from math import cos, sin

from taskgaze.files import shipped
from taskgaze.worlds.stage import OFFSTAGE_M, Stage, rgba

_SHIRT_LINKS = "torso", "left_shoulder", "right_shoulder"


class Avatar:
    """The figure in `sim/urdf/avatar.urdf`, whose eyes are 1.6 m above its origin."""

    def __init__(self, stage: Stage, shirt: str | None = None) -> None:
        self._stage = stage
        self.body = stage.loadURDF(str(shipped("sim/urdf/avatar.urdf")), OFFSTAGE_M)
        count = stage.getNumJoints(self.body)
        self._joints = {stage.getJointInfo(self.body, i)[1].decode(): i for i in range(count)}
        for link in _SHIRT_LINKS if shirt else ():
            stage.changeVisualShape(self.body, self._joints[link], rgbaColor=rgba(shirt or ""))

    def set_joints(self, **angles_rad: float) -> None:
        """Set joints by name, such as `head_pan`, `head_tilt` or `left_elbow`."""
        for name, angle_rad in angles_rad.items():
            self._stage.resetJointState(self.body, self._joints[name], angle_rad)

    def place(self, at_m: Sequence[float], yaw_rad: float, gait_rad: float | None = None) -> None:
        """Stand at an (x, y); or walk there, at a phase of the gait that gains π a step."""
        swing, lift = (0.0, 0.0) if gait_rad is None else (cos(gait_rad), -sin(gait_rad))
        self._stage.move(self.body, (*at_m, -0.025 * swing * swing), yaw_rad)
        for side, sign in (("left", 1), ("right", -1)):
            bend_rad = 0.7 * max(sign * lift, 0.0)
            angles_rad = {
                f"{side}_hip": 0.3 * sign * swing + 0.4 * bend_rad,
                f"{side}_knee": -bend_rad,
                f"{side}_shoulder": -0.35 * sign * swing,
                f"{side}_elbow": 0.35,
            }
            self.set_joints(**angles_rad)

    def hide_arms(self) -> None:
        """Leave the arms out, for a world that draws its own."""
        for name, link in self._joints.items():
            if name.endswith(("shoulder", "elbow")):
                self._stage.changeVisualShape(self.body, link, rgbaColor=(0, 0, 0, 0))

    def hide(self) -> None:
        """Leave the scene, as it must before its own eye takes a picture from inside its head."""
        self._stage.move(self.body, OFFSTAGE_M)
