"""Slow, short moves from wherever the head is, for setting it up."""

import time
from collections.abc import Callable
from math import degrees, dist, radians

from taskgaze.heads.protocols import HeadError
from taskgaze.heads.servo import HeadServo
from taskgaze.robot import HeadSettings

AXES = ("pan", "tilt")
SPEED_DEG_S = 20.0
ARRIVED_RAD = radians(1)
SLACK_RAD = radians(2)
PATIENCE_S = 2.5

Pose = tuple[float, float]


def slowed(head: HeadSettings) -> HeadSettings:
    """Return the same head at a speed that is safe to stand next to."""
    changes = {"max_speed_deg_s": min(head.max_speed_deg_s, SPEED_DEG_S), "hold_after_s": 0.25}
    fields = {name: getattr(head, name) for name in HeadSettings.model_fields}
    return HeadSettings.model_validate(fields | changes)  # a copy would keep the cached speeds


def require_within_limits(head: HeadSettings, pose_rad: Pose) -> None:
    """Refuse a start from which the first move, into the limits, would not be small."""
    for axis, angle_rad, nearest_rad in zip(AXES, pose_rad, head.clamp(*pose_rad), strict=True):
        if abs(angle_rad - nearest_rad) > SLACK_RAD:
            raise HeadError(
                f"The head reads {axis} {degrees(angle_rad):.1f}°, outside head.{axis}_limits_deg, "
                f"so it was not moved. Turn it within them, or correct head.driver.{axis}_zero_deg."
            )


def nudged(head: HeadSettings, pose_rad: Pose, axis: int, by_rad: float) -> Pose:
    """Return the pose with one axis turned, as far as the limits allow."""
    return head.clamp(pose_rad[0] + by_rad * (axis == 0), pose_rad[1] + by_rad * (axis == 1))


def measured(servo: HeadServo) -> Pose:
    """Return the head's latest pose, or raise the reason why there is none."""
    if (pose_rad := servo.pose_rad) is None:
        raise HeadError(servo.health.message)
    return pose_rad


def go_to(
    servo: HeadServo,
    head: HeadSettings,
    goal_rad: Pose,
    meanwhile: Callable[[], object] = lambda: time.sleep(0.02),
    linger_s: float = 0.2,
) -> Pose:
    """Hold to a goal until the head has been there for a while, or plainly never will be."""
    travel_s = dist(measured(servo), goal_rad) / head.max_speed_rad_s
    until_s = time.monotonic() + travel_s + PATIENCE_S + linger_s
    while (now_s := time.monotonic()) < until_s:
        servo.set_goal(*goal_rad)
        meanwhile()
        if dist(measured(servo), goal_rad) < ARRIVED_RAD:
            until_s = min(until_s, now_s + linger_s)
    return measured(servo)
