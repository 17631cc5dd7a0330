"""A robot file running on its own camera and head, without ROS."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from math import inf

from taskgaze.cameras import CameraFeed, CameraSource, Capture, turns_with_head
from taskgaze.controller import GazeController
from taskgaze.experiments.warm_up import warm_up
from taskgaze.heads.mount import MountedHead
from taskgaze.heads.servo import HeadServo
from taskgaze.health import Health
from taskgaze.records import Gaze, Observation
from taskgaze.routines import Frame
from taskgaze.routines.perception import Perception, warn_if_blind
from taskgaze.scenario import Scenario, Stream

IDLE_S = 0.1

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Decision:
    """One frame, what was found in it, and the answer."""

    frame: Frame
    seen: Observation
    gaze: Gaze


class LiveRobot:
    """Use it in a `with` block. A part that fails at the start is an error; later, it is awaited.

    The camera and the head each have a thread, and the caller's runs the detector and decides.
    """

    def __init__(
        self,
        scenario: Scenario,
        seed: int = 0,
        source: CameraSource | None = None,
        mounted: MountedHead | None = None,
    ) -> None:
        """The file's own camera and head are opened unless others are given."""
        camera, head = scenario.camera, scenario.head
        self._feed = CameraFeed(camera, source, on_frame=self._repeat_goal)
        self._servo = HeadServo(head, mounted)
        self._controller = GazeController(scenario, seed)
        warm_up(scenario)
        self._perception = Perception(context := scenario.context(seed, Stream.AGENT))
        warn_if_blind(context)
        turns = source is not None or turns_with_head(camera, head)
        self._fixed_pose_rad = None if turns else head.clamp(0.0, 0.0)
        if not turns:
            _log.warning("The head does not turn this picture, so it counts as straight ahead.")
        self._goal: tuple[Gaze, float] | None = None  # and until when it may be repeated
        self._hold_after_s = head.hold_after_s
        self._running = ExitStack()

    @property
    def health(self) -> dict[str, Health]:
        """How the camera and the head are doing."""
        return {"camera": self._feed.health, "head": self._servo.health}

    def decisions(self, duration_s: float = inf) -> Iterator[Decision | None]:
        """Decide on each newest frame, until the time is up or a video ends.

        While there is no frame, or no pose for it, yield None a few times a second.
        """
        until_s = time.monotonic() + duration_s
        while time.monotonic() < until_s:
            ended = self._feed.ended
            if capture := self._feed.take(IDLE_S):
                yield self._decide(capture)
            elif ended:
                return
            else:
                yield None

    def __enter__(self) -> "LiveRobot":
        self._servo.connect()
        with ExitStack() as running:
            running.enter_context(self._servo)
            running.enter_context(self._feed).wait_until_working()
            self._running = running.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._goal = None
        self._running.close()

    def _decide(self, capture: Capture) -> Decision | None:
        started_s = time.monotonic()
        if (pose_rad := self._fixed_pose_rad or self._servo.poses.at(capture.stamp_s)) is None:
            return None
        frame = Frame(capture.rgb, capture.stamp_s, *pose_rad)
        gaze = self._controller.step(seen := self._perception.observe(frame))
        now_s, arrivals = time.monotonic(), self._feed.arrivals
        if arrivals.any_within(max(self._hold_after_s, arrivals.patience_s)):  # it still works
            self._follow(gaze)
        self._goal = gaze, now_s + 2 * (now_s - started_s)
        return Decision(frame, seen, gaze)

    def _repeat_goal(self) -> None:
        """Keep the head going through a slow detector, but not if it or the camera stops."""
        if (goal := self._goal) and time.monotonic() < goal[1]:
            self._follow(goal[0])

    def _follow(self, gaze: Gaze) -> None:
        """A slow camera's goal lasts until its next frame is late."""
        self._servo.set_goal(gaze.pan_rad, gaze.tilt_rad, self._feed.arrivals.patience_s)
