"""The `head` node: decisions in, guarded motion out."""

from collections import deque

from sensor_msgs.msg import JointState

from taskgaze.experiments.episode import SimulatedHead
from taskgaze.heads.servo import HeadServo
from taskgaze.health import Health
from taskgaze.records import Gaze
from taskgaze.ros.interfaces import Tick
from taskgaze.ros.joints import OWN_JOINTS
from taskgaze.ros.messages import joint_state
from taskgaze.ros.node import TaskgazeNode
from taskgaze.ros.ros2_control import control_settings
from taskgaze.ros.steering import Steering
from taskgaze.worlds import Command


class HeadNode(TaskgazeNode):
    """Moves the head and the base. It is a process apart so that it outlives the controller."""

    def start(self) -> None:
        self._steering = Steering(self)
        if self.lockstep:
            self._start_simulated()
        else:
            self._start_servo()

    def health(self) -> Health:
        return super().health() if self.lockstep else self._servo.health

    def _start_servo(self) -> None:
        on_pose = None
        if control_settings(self.scenario.head) is None:  # ros2_control publishes its own
            self._joints_out = self.create_publisher(JointState, "joint_states", 10)
            on_pose = self._publish_pose
        self._servo = self.resources.enter_context(HeadServo(self.scenario.head, on_pose=on_pose))
        self.resources.callback(self._steering.stop)  # before the servo is waited for
        self.listen(Gaze, "gaze", self._follow)

    def _follow(self, gaze: Gaze) -> None:
        self._servo.set_goal(gaze.pan_rad, gaze.tilt_rad)
        if self._servo.pose_rad is None:  # nobody knows where the camera points
            self._steering.stop()
        else:
            self._steering.follow(gaze)

    def _publish_pose(self, steady_s: float, pan_rad: float, tilt_rad: float) -> None:
        stamp_s = self.ros_time_of(steady_s)
        self._joints_out.publish(joint_state(stamp_s, OWN_JOINTS, (pan_rad, tilt_rad)))

    def _start_simulated(self) -> None:
        head, send = SimulatedHead(self.scenario.head), self.sender(Command, "head_command")
        ticks: deque[Tick] = deque()
        gazes: deque[Gaze] = deque()

        def answer() -> None:
            if ticks and gazes:
                tick, gaze = ticks.popleft(), gazes.popleft()
                self._steering.follow(gaze)
                send(head.follow(gaze, tick.sensed, tick.now_s, tick.until_s))

        self.listen(Tick, "tick", ticks.append, then=answer)
        self.listen(Gaze, "gaze", gazes.append, then=answer)
