"""The `sim` node: a world, with the other nodes as its agent, one tick at a time."""

import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState

from taskgaze.errors import InputError, TaskgazeError
from taskgaze.experiments.episode import Sensed
from taskgaze.experiments.run import REPORT, run_and_report
from taskgaze.records import Gaze, Observation, TaskEvidence, TaskState
from taskgaze.ros import lifeline
from taskgaze.ros.calibration import camera_info
from taskgaze.ros.images import image_message
from taskgaze.ros.interfaces import Tick
from taskgaze.ros.joints import OWN_JOINTS
from taskgaze.ros.messages import header, joint_state, message_class, odometry_message
from taskgaze.ros.node import LATCHED, TaskgazeNode
from taskgaze.routines import Frame
from taskgaze.worlds import Command, Step

_USUAL_S = 20.0  # a node that takes longer is named, and still waited for
# Who answers a tick, in order, and with what.
_CHAIN = (
    ("camera", Observation, "observation"),
    ("task_model", TaskState, "task_state"),
    ("gaze_controller", Gaze, "gaze"),
    ("head", Command, "head_command"),
)


class SimNode(TaskgazeNode):
    """Plays and reports one episode exactly as a direct run does."""

    def start(self) -> None:
        if not self.lockstep:
            raise InputError("The file has no world section. Add one, or set world:=watch.")
        declare = self.parameters.declare
        self._out = Path(declare("out", "out/ros", "The folder for the report and the video."))
        self._timeout_s = declare("timeout_s", 300.0, "How long an answer may take.", low=0.01)
        self._speed = declare("speed", 0.0, "At most this times real time; 0 is flat out.", low=0)
        self._send_tick = self.sender(Tick, "tick")
        self._send_evidence = self.sender(TaskEvidence, "task_evidence")
        self._clock_out = self.create_publisher(Clock, "/clock", 1)
        self._image_out = self.create_publisher(Image, "image_raw", LATCHED)
        self._info_out = self.create_publisher(CameraInfo, "camera_info", LATCHED)
        self._joints_out = self.create_publisher(JointState, "joint_states", LATCHED)
        self._odom_out = self.create_publisher(Odometry, "odom", LATCHED)
        self._ticks, self._next_s = 0, 0.0
        self._answers: Counter[str] = Counter()
        self._commands: list[Command] = []
        self.listen(Command, "head_command", self._commands.append)
        for name, kind, topic in _CHAIN:
            self._count_answers(name, kind, topic)

    def run(self) -> None:
        summary = run_and_report(
            self.scenario,
            self,
            self.seed,
            self._out,
            episode=self.episode,
            on_step=_tell_progress,
        ).summary()
        if not lifeline.tell(summary=summary):
            report = (self._out / REPORT).resolve()
            self.get_logger().info(f"Return {summary['return']:g}. Report: {report}")

    def figures(self) -> Mapping[str, object]:
        return {"ticks": self._ticks}

    def respond(self, sensed: Sensed, now_s: float, until_s: float) -> Command:
        """Be the episode's `Agent`: publish what the world senses, and wait for the head."""
        if self._speed:
            self.spin_until(lambda: time.monotonic() + 0.1 > self._next_s)
            time.sleep(max(self._next_s - time.monotonic(), 0.0))
            self._next_s = time.monotonic() + (until_s - now_s) / self._speed
        self._publish_senses(sensed, now_s)
        self._send_tick(Tick.of(sensed, now_s, until_s))
        self._ticks += 1
        usual_s = min(_USUAL_S, self._timeout_s)
        if not self.spin_until(lambda: self._commands, usual_s):
            self.get_logger().warning(f"{self._late(sensed, usual_s)} A first run compiles code.")
            if not self.spin_until(lambda: self._commands, self._timeout_s - usual_s):
                raise TaskgazeError(self._late(sensed, self._timeout_s))
        return self._commands.pop()

    def _late(self, sensed: Sensed, waited_s: float) -> str:
        is_asked = self.scenario.task_model and sensed.task_evidence
        asked = [name for name, *_ in _CHAIN if is_asked or name != "task_model"]
        late = next((name for name in asked if self._answers[name] < self._ticks), "head")
        return f"The {late} node did not answer tick {self._ticks} within {waited_s:g} s."

    def _count_answers(self, name: str, kind: type, topic: str) -> None:
        self.create_subscription(
            message_class(kind), topic, lambda _: self._answers.update([name]), LATCHED, raw=True
        )

    def _publish_senses(self, sensed: Sensed, now_s: float) -> None:
        stamp_s = sensed.stamp_s
        self._clock_out.publish(Clock(clock=header(now_s).stamp))
        self._joints_out.publish(
            joint_state(stamp_s, OWN_JOINTS, (sensed.pan_rad, sensed.tilt_rad))
        )
        if sensed.task_evidence:
            self._send_evidence(sensed.task_evidence)
        if sensed.odometry:
            self._odom_out.publish(odometry_message(stamp_s, sensed.odometry, self.base_frame))
        if isinstance(sensed, Frame):
            optical = header(stamp_s, self.camera_frame)
            self._image_out.publish(image_message(sensed.rgb, optical))
            self._info_out.publish(camera_info(self.scenario.camera.lens, optical))


def _tell_progress(_: Step, max_steps: int) -> None:
    lifeline.tell(max_steps=max_steps)
