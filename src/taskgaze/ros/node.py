"""What every node has: the scenario, described parameters, record topics and diagnostics."""

import logging
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from math import inf
from threading import Event
from typing import Any, TypeVar

from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from taskgaze.errors import InputError
from taskgaze.health import Health, Level
from taskgaze.recording.layout import unpack
from taskgaze.ros.diagnostics import CHECK_S, Diagnostics
from taskgaze.ros.messages import message_class, to_message
from taskgaze.ros.parameters import Parameters
from taskgaze.scenario import load_scenario

Record = TypeVar("Record")

# Latching lets a lockstep run start in any order: whoever comes late still gets the tick.
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# A reliable publisher and a best-effort subscriber each match both kinds of peer.
NEWEST_OUT = QoSProfile(depth=1)
NEWEST_IN = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class TaskgazeNode(Node):  # type: ignore[misc]
    """A node of the suite. Subclasses set themselves up in `start`, and report in `health`.

    Attributes:
        parameters: Declares the node's parameters.
        resources: Whatever is put here is closed when the node stops, while it can still publish.
        scenario: The file, with `set`, `world` and `arbiter` applied.
        lockstep: The scenario is simulated, so every tick must be answered exactly once.
    """

    def __init__(self, name: str, stopping: Event) -> None:
        super().__init__(name)
        self.stopping, self.resources = stopping, ExitStack()
        self.parameters = Parameters(self)
        declare = self.parameters.declare
        file = declare("file", "", "The robot or scenario file, or a built-in scenario's name.")
        assignments = self.parameters.declare_masked("set", "Changes to the file, as KEY=VALUE.")
        world = declare("world", "", "Simulate the file's robot in this world.")
        arbiter = declare("arbiter", "", "Overrides the file's arbiter.")
        self.seed = declare("seed", 0, "The same seed gives the same result.", low=0)
        self.episode = declare("episode", 0, "Which of a comparison's worlds.", low=0)
        self.base_frame = declare("base_frame", "base_link", "Pan and tilt are measured from it.")
        self.camera_frame = declare("camera_frame", "camera_optical", "The optical frame.")
        if not file:
            raise InputError("No file is given. Add: --ros-args -p file:=robot.yaml")
        loaded = load_scenario(file, filter(None, assignments), world or None)
        self.scenario = loaded.with_arbiter(arbiter or None)
        self.lockstep = self.scenario.world is not None
        self.qos_out = LATCHED if self.lockstep else NEWEST_OUT
        self.qos_in = LATCHED if self.lockstep else NEWEST_IN
        self._spinner = SingleThreadedExecutor()
        self._spinner.add_node(self)
        self._diagnostics = Diagnostics(self)
        self.every(CHECK_S, lambda: self._diagnostics.update(self.health(), self.figures()))
        logging.getLogger("taskgaze").addHandler(_ToRosLog(self))

    def start(self) -> None:
        """Declare the node's own parameters, and make its topics and timers."""

    def run(self) -> None:
        """Do the node's work, until it is done or the node is told to stop."""
        self.spin_until(lambda: False)

    def health(self) -> Health:
        """Return how the node is doing, naming the cause of any trouble."""
        return Health(Level.OK, "Running.")

    def figures(self) -> Mapping[str, object]:
        """Return the values that go with the diagnostics."""
        return {}

    def now_s(self) -> float:
        """Return ROS's time, which may be simulated, and may jump."""
        return float(self.get_clock().now().nanoseconds / 1e9)

    def ros_time_of(self, steady_s: float) -> float:
        """Return ROS's time at a recent reading of `time.monotonic`."""
        return self.now_s() - (time.monotonic() - steady_s)

    def every(self, period_s: float, callback: Callable[[], object]) -> None:
        """Call back on the steady clock, which runs even while simulated time stands still."""
        self.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def sender(
        self, kind: type[Record], topic: str, *, only_if_heard: bool = False
    ) -> Callable[[Record], None]:
        """Return the function that publishes records of one kind."""
        publisher = self.create_publisher(message_class(kind), topic, self.qos_out)

        def send(record: Record) -> None:
            if not only_if_heard or publisher.get_subscription_count():
                publisher.publish(to_message(record, self.base_frame))

        return send

    def listen(
        self,
        kind: type[Record],
        topic: str,
        callback: Callable[[Record], None],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """Call back with each record on a topic. On a robot, a bad one is reported and dropped."""

        def receive(message: Any) -> None:
            try:
                callback(unpack(kind, message))
                then()
            except ValueError as error:
                if self.lockstep:
                    raise
                self.complain(f"Dropped a message on {topic}: {error}")

        self.create_subscription(message_class(kind), topic, receive, self.qos_in)

    def complain(self, message: str) -> None:
        """Show a passing fault in the log and the diagnostics, without flooding either."""
        self._diagnostics.complain(message)

    def spin_beside(self, work: Callable[[], None]) -> None:
        """Run callbacks while a thread does `work`, which must return once `stopping` is set."""
        with ThreadPoolExecutor(1, "work") as pool:
            working = pool.submit(work)
            try:
                self.spin_until(working.done)
            finally:
                self.stopping.set()
            working.result()

    def spin_until(self, done: Callable[[], object], timeout_s: float = inf) -> bool:
        """Run callbacks until `done()`; False on time-out. Raise KeyboardInterrupt on a stop."""
        while not self.stopping.is_set():
            if done() or timeout_s <= 0:
                return bool(done())
            started_s = time.monotonic()
            self._spinner.spin_once()  # the diagnostics' timer ends the wait, if nothing else does
            timeout_s -= min(time.monotonic() - started_s, 1.0)  # time under Ctrl-Z does not count
        raise KeyboardInterrupt


class _ToRosLog(logging.Handler):
    """Passes the core's warnings on to /rosout."""

    def __init__(self, node: Node) -> None:
        super().__init__(logging.WARNING)
        self._node = node

    def emit(self, record: logging.LogRecord) -> None:
        self._node.get_logger().warning(record.getMessage())
