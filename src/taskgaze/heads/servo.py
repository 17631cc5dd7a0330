"""The loop that runs a head: read its pose, pass goals through the guard, and reconnect."""

import time
from collections.abc import Callable
from contextlib import suppress
from math import dist, inf, radians
from statistics import median
from threading import Event, Lock, Thread

from taskgaze.geometry.pose_history import PoseHistory
from taskgaze.heads import Guard, HeadError
from taskgaze.heads.mount import MountedHead
from taskgaze.health import Health, Level
from taskgaze.robot import HeadSettings

RETRY_S = 0.5
STALL_S = 1.5  # this long off its command without moving, and the head is stuck
OFF_COMMAND_RAD = radians(3)
MOVED_RAD = radians(0.5)
USUAL_LAG_S = 0.1

_FOLLOWING = Health(Level.OK, "Following goals.")
_IDLE = Health(Level.OK, "Holding: no goal has come yet.")
_LAPSED = Health(Level.WARN, "Holding: goals have stopped.")
_STUCK = Health(Level.WARN, "The head does not follow: it is blocked, unpowered or at a limit.")


class HeadServo:
    """Keeps a head on the newest goal. Use it in a `with` block, or call `tick` yourself.

    The device is only ever sent the guard's present pose, never the far goal, so the head stops
    even if this process is killed.

    Attributes:
        health: What the head is doing, or why it cannot.
        poses: The measured poses, stamped by `clock`.
        pose_rad: The latest of them; None while the head cannot be reached.
    """

    def __init__(
        self,
        head: HeadSettings,
        mounted: MountedHead | None = None,
        on_pose: Callable[[float, float, float], None] | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`on_pose(stamp_s, pan_rad, tilt_rad)` is called by the loop with each reading."""
        self.health = Health(Level.WARN, "Connecting to the head.")
        self.poses = PoseHistory()
        self.pose_rad: tuple[float, float] | None = None
        self._head, self._on_pose, self._clock = head, on_pose, clock
        self._mounted = mounted or MountedHead(head)
        self._guard, self._guard_lock = Guard(head), Lock()
        self._sent_rad = self._last_moved_rad = (0.0, 0.0)
        self._retry_s = self._last_fine_s = self._read_s = -inf
        self._had_goal = self._was_holding = self._stuck = False
        self._stopping = Event()
        self._thread = Thread(target=self._run, name="head", daemon=True)

    def set_goal(self, pan_rad: float, tilt_rad: float, for_s: float = 0.0) -> bool:
        """Give the guard a goal, from any thread. It lapses unless it is repeated."""
        with self._guard_lock:
            self._had_goal = True
            return self._guard.set_goal(pan_rad, tilt_rad, self._clock(), for_s)

    def connect(self) -> tuple[float, float]:
        """Open the head now, raising `HeadError` if that fails. Otherwise the loop does it."""
        try:
            self._mounted.open()
            pose_rad = self._read()
        except HeadError as error:
            self._drop(error)
            raise
        self._rest_at(pose_rad)
        self._sent_rad = self._last_moved_rad = pose_rad
        self._stuck, self.health = False, _IDLE
        return pose_rad

    def tick(self) -> None:
        """Run one cycle. A failure shows in `health`, and is retried."""
        if self.pose_rad is not None:
            try:
                self._follow(self._read())
            except HeadError as error:
                self._drop(error)
        elif self._clock() >= self._retry_s:
            with suppress(HeadError):
                self.connect()

    def __enter__(self) -> "HeadServo":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        period_s, wait_s = 1 / self._mounted.settings.rate_hz, 0.0
        try:
            while not self._stopping.wait(wait_s):
                started_s = time.monotonic()
                self.tick()
                wait_s = started_s + period_s - time.monotonic()
            if self.pose_rad is not None:
                with suppress(HeadError):
                    self._stop_if_far_behind(self._read())
        finally:
            self._drop(HeadError("The head's loop has stopped."))

    def _read(self) -> tuple[float, float]:
        asked_s = self._clock()
        pose_rad = self._mounted.read()
        if not self._could_have_reached(pose_rad):
            asked_s = self._clock()
            readings = pose_rad, self._mounted.read(), self._mounted.read()
            pose_rad = median(each[0] for each in readings), median(each[1] for each in readings)
        self.pose_rad, self._read_s = pose_rad, asked_s
        stamp_s = (asked_s + self._clock()) / 2
        self.poses.add(stamp_s, *pose_rad)
        if self._on_pose:
            self._on_pose(stamp_s, *pose_rad)
        return pose_rad

    def _could_have_reached(self, pose_rad: tuple[float, float]) -> bool:
        """Some replies have no checksum, and a spoilt one must not become the pose to hold."""
        reach_rad = MOVED_RAD + 2 * self._head.max_speed_rad_s * (self._clock() - self._read_s)
        return self.pose_rad is not None and dist(pose_rad, self.pose_rad) <= reach_rad

    def _follow(self, pose_rad: tuple[float, float]) -> None:
        with self._guard_lock:
            command_rad, holding = self._guard.advance(self._clock()), self._guard.holding
        just_lapsed, self._was_holding = holding and not self._was_holding, holding
        if self._has_stalled(pose_rad):
            self._stop_at(pose_rad)
        elif not (just_lapsed and self._stop_if_far_behind(pose_rad)):
            self._send(command_rad)
        resting = _LAPSED if self._had_goal else _IDLE
        self.health = _STUCK if self._stuck else resting if holding else _FOLLOWING

    def _has_stalled(self, pose_rad: tuple[float, float]) -> bool:
        now_s = self._clock()
        if dist(pose_rad, self._last_moved_rad) > MOVED_RAD:
            self._last_moved_rad, self._last_fine_s, self._stuck = pose_rad, now_s, False
        elif dist(pose_rad, self._sent_rad) < OFF_COMMAND_RAD:
            self._last_fine_s = now_s
        elif now_s - self._last_fine_s > STALL_S:
            self._stuck = True
            return True
        return False

    def _stop_if_far_behind(self, pose_rad: tuple[float, float]) -> bool:
        """A head slower than its file says would otherwise run on to the last command."""
        usual_rad = OFF_COMMAND_RAD + USUAL_LAG_S * self._head.max_speed_rad_s
        if far_behind := dist(pose_rad, self._sent_rad) > usual_rad:
            self._stop_at(pose_rad)
        return far_behind

    def _stop_at(self, pose_rad: tuple[float, float]) -> None:
        self._rest_at(pose_rad)
        self._send(pose_rad)

    def _rest_at(self, pose_rad: tuple[float, float]) -> None:
        with self._guard_lock:
            self._guard.reset(*pose_rad)
        self._last_fine_s = self._clock()

    def _send(self, command_rad: tuple[float, float]) -> None:
        if command_rad != self._sent_rad:
            self._mounted.move(*command_rad)
            self._sent_rad = command_rad

    def _drop(self, error: HeadError) -> None:
        self.pose_rad, self.health = None, Health(Level.ERROR, str(error))
        self._retry_s = self._clock() + RETRY_S
        with suppress(HeadError):
            self._mounted.close()
