"""Trying a head with small moves, and naming what is wrong."""

from collections.abc import Iterator
from math import degrees, dist, radians

from taskgaze.heads.mount import MountedHead
from taskgaze.heads.protocols import HeadError, Searches
from taskgaze.heads.servo import HeadServo
from taskgaze.heads.small_moves import (
    ARRIVED_RAD,
    AXES,
    Pose,
    go_to,
    nudged,
    require_within_limits,
    slowed,
)
from taskgaze.robot import HeadSettings

NUDGE_RAD = radians(5)
_DIRECTIONS = (("right", "left"), ("down", "up"))


def check_head(head: HeadSettings) -> Iterator[str]:
    """Yield a sentence for each test that passes; raise `HeadError` at the first that fails."""
    head = slowed(head)
    mounted = MountedHead(head)
    servo = HeadServo(head, mounted)
    if head.driver.type == "virtual":
        yield "head.driver is `virtual`, which moves nothing. Name your head's driver to try it."
    try:
        start_rad = servo.connect()
    except HeadError as error:
        found = mounted.driver.search() if isinstance(mounted.driver, Searches) else None
        raise HeadError(f"{error} {found}" if found else str(error)) from None
    with servo:
        yield f"Connected, at {_in_words(start_rad)}."
        require_within_limits(head, start_rad)
        for axis, (low_rad, high_rad) in enumerate(head.limits_rad):
            if low_rad == high_rad:
                yield f"The {AXES[axis]} axis is fixed."
            else:
                yield _try_axis(servo, head, head.clamp(*start_rad), axis)


def _try_axis(servo: HeadServo, head: HeadSettings, start_rad: Pose, axis: int) -> str:
    name, (low_rad, high_rad) = AXES[axis], head.limits_rad[axis]
    towards_high = high_rad - start_rad[axis] >= min(NUDGE_RAD, start_rad[axis] - low_rad)
    there_rad = nudged(head, start_rad, axis, NUDGE_RAD if towards_high else -NUDGE_RAD)
    for goal_rad in (there_rad, start_rad):
        if dist(reached_rad := go_to(servo, head, goal_rad), goal_rad) >= ARRIVED_RAD:
            raise HeadError(
                f"The {name} axis was sent to {degrees(goal_rad[axis]):.1f}°, but the head reads "
                f"{_in_words(reached_rad)}. It is blocked, short of power or at its own limit."
            )
    return (
        f"The {name} axis went {degrees(dist(there_rad, start_rad)):.0f}° and back. If it did not "
        f"first turn {_DIRECTIONS[axis][towards_high]}, reverse head.driver.{name}_sign."
    )


def _in_words(pose_rad: Pose) -> str:
    return f"pan {degrees(pose_rad[0]):.1f}° and tilt {degrees(pose_rad[1]):.1f}°"
