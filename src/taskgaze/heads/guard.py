"""The one guard in front of every head: limits, speed, acceleration, and a hold when goals stop."""

from math import copysign, inf, isfinite, sqrt

from taskgaze.errors import InputError
from taskgaze.robot import HeadSettings


class Guard:
    """Turns goals into poses that are safe to command. It has no clock: callers give the time.

    Each axis takes the quickest motion that its speed and acceleration allow, in closed form, so
    the result does not depend on how time is cut into steps. It passes a goal only if that goal
    arrives too late to brake for, and it never passes a limit.
    """

    def __init__(self, head: HeadSettings) -> None:
        self._head = head
        self.reset(*head.clamp(0.0, 0.0))

    @property
    def pose_rad(self) -> tuple[float, float]:
        """The pan and tilt to command, as of the latest time given."""
        return self._pan.position, self._tilt.position

    @property
    def velocity_rad_s(self) -> tuple[float, float]:
        """How fast that pose is changing."""
        return self._pan.velocity, self._tilt.velocity

    @property
    def holding(self) -> bool:
        """Whether no goal is in force, because none has come or the last one lapsed."""
        return self._deadline_s == inf

    def reset(self, pan_rad: float, tilt_rad: float) -> None:
        """Rest at the measured pose, with no goal. From outside the limits, goals ramp it in."""
        if not (isfinite(pan_rad) and isfinite(tilt_rad)):
            raise InputError(f"The head's pose is ({pan_rad}, {tilt_rad}); give finite angles.")
        pan_limits_rad, tilt_limits_rad = self._head.limits_rad
        self._pan = _Axis(pan_rad, pan_limits_rad, self._head)
        self._tilt = _Axis(tilt_rad, tilt_limits_rad, self._head)
        self._time_s = self._deadline_s = inf

    def set_goal(self, pan_rad: float, tilt_rad: float, now_s: float, for_s: float = 0.0) -> bool:
        """Head for the nearest pose within the limits. Return False if it is not finite.

        The goal lapses after `hold_after_s`, or after `for_s` if that is longer.
        """
        if not (isfinite(pan_rad) and isfinite(tilt_rad) and isfinite(now_s)):
            return False
        self.advance(now_s)
        self._pan.goal, self._tilt.goal = self._head.clamp(pan_rad, tilt_rad)
        self._deadline_s = now_s + max(self._head.hold_after_s, for_s)
        return True

    def hold(self) -> None:
        """Drop the goal and brake."""
        self._pan.brake()
        self._tilt.brake()
        self._deadline_s = inf

    def advance(self, now_s: float) -> tuple[float, float]:
        """Return the pose to command at `now_s`. A clock that goes back drops the goal."""
        if not isfinite(now_s):
            return self.pose_rad
        if now_s < self._time_s:
            self._time_s = now_s
            self.hold()
        elif now_s > self._deadline_s:
            self._run_until(self._deadline_s)
            self.hold()
        self._run_until(now_s)
        return self.pose_rad

    def _run_until(self, time_s: float) -> None:
        if time_s > self._time_s:
            self._pan.run(time_s - self._time_s)
            self._tilt.run(time_s - self._time_s)
            self._time_s = time_s


class _Axis:
    """A trapezoidal speed profile, in radians and seconds."""

    __slots__ = ("acceleration", "goal", "high", "low", "position", "top_speed", "velocity")

    def __init__(self, position: float, limits: tuple[float, float], head: HeadSettings) -> None:
        self.low, self.high = limits
        self.position = self.goal = position
        self.velocity = 0.0
        self.top_speed, self.acceleration = head.max_speed_rad_s, head.max_acceleration_rad_s2

    def brake(self) -> None:
        self.goal = self._rest()

    def _rest(self) -> float:
        return self.position + self.velocity * abs(self.velocity) / (2 * self.acceleration)

    def run(self, dt_s: float) -> None:
        start, rest, goal, rate = self.position, self._rest(), self.goal, self.acceleration
        if start == goal and not self.velocity:
            return
        # Mirror the problem so that the last approach is in the positive direction.
        sign = copysign(1.0, goal - rest if goal != rest else self.velocity)
        distance, speed = sign * (goal - start), sign * self.velocity
        peak = min(sqrt(max(rate * distance + speed * speed / 2, 0.0)), self.top_speed)
        rise_s, fall_s = (peak - speed) / rate, peak / rate
        cruise = distance - (2 * peak * peak - speed * speed) / (2 * rate)
        left_s = rise_s + (cruise / peak if cruise > 0 and peak else 0.0) + fall_s - dt_s
        if left_s <= 0:
            position, speed = goal, 0.0
        elif left_s <= fall_s:
            position, speed = goal - sign * rate * left_s * left_s / 2, rate * left_s
        elif dt_s <= rise_s:
            position, speed = start + sign * (speed + rate * dt_s / 2) * dt_s, speed + rate * dt_s
        else:
            position, speed = goal - sign * peak * (left_s - fall_s / 2), peak
        # Braking at a limit can round to just past it.
        self.position = min(max(position, min(self.low, start)), max(self.high, start))
        self.velocity = sign * speed
