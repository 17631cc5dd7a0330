"""Real nodes in processes of their own, and a node in this one that plays the rest of the robot."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions

from taskgaze.ros.table import command_for

BEST_EFFORT = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
PATIENCE_S = 240  # the first node to start compiles the controller, perhaps on a busy machine


def is_confined():
    """Whether no address but loopback's can be reached, as in `scripts/confined`."""
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    return not routes and "lo" in dict(map(reversed, socket.if_nameindex()))


def confine_this_program(module):
    """For a benchmark: start again inside `scripts/confined`, unless that is where it is."""
    if not is_confined():
        confined = Path(__file__).parents[2] / "scripts/confined"
        os.execv(confined, [confined, sys.executable, "-m", module, *sys.argv[1:]])


def wait_for(condition, meanwhile=lambda: None):
    deadline_s = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline_s, "timed out"
        meanwhile()
        time.sleep(0.02)
    return result


class Rig:
    """Use it in a `with` block. Every topic is under a namespace of the rig's own."""

    def __init__(self, folder, namespace=None):
        assert is_confined(), "DDS would reach the network; run this inside scripts/confined."
        if not rclpy.ok():
            # DDS keeps its defaults here, as it would in a stranger's node.
            os.environ["ROS_LOG_DIR"] = str(folder)
            rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        self.folder, self.file = folder, folder / "robot.yaml"
        self.namespace = f"/robot_{secrets.token_hex(3)}" if namespace is None else namespace
        self.node = rclpy.create_node("rig", namespace=self.namespace)
        self.processes, self.statuses, self._failures = {}, {}, []
        self.node.create_subscription(DiagnosticArray, "/diagnostics", self._note, 50)
        self._executor, self._closing = SingleThreadedExecutor(), threading.Event()
        self._executor.add_node(self.node)
        self._threads = []
        self.repeat(lambda: self._executor.spin_once(0.1), 0)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes.values():
            process.send_signal(signal.SIGINT)
        self._closing.set()
        for thread in self._threads:
            thread.join()
        for name in list(self.processes):
            self.stop(name, None)
        self._executor.shutdown()
        self.node.destroy_node()
        logs = {file.name: file.read_text() for file in self.folder.glob("*.log")}
        assert not any("Traceback" in log for log in logs.values()), logs
        assert not self._failures

    def write(self, robot):
        self.file.write_text(json.dumps(robot))

    def start(self, *names, **parameters):
        for name in names:
            self.run(name, command_for(name), {"file": str(self.file), **parameters})

    def run(self, name, command, parameters):
        file = self.folder / f"{name}.parameters.yaml"
        file.write_text(json.dumps({"/**": {"ros__parameters": parameters}}))
        arguments = ["--ros-args", "--params-file", file, "-r", f"__ns:={self.namespace}"]
        self.statuses.pop(name, None)
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                [*command, *arguments], stdout=log, stderr=log, cwd=self.folder
            )

    def stop(self, name, how=signal.SIGINT):
        process = self.processes.pop(name)
        try:
            if how:
                process.send_signal(how)
            return process.wait(PATIENCE_S)
        finally:
            process.kill()

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def collect(self, kind, topic, qos=BEST_EFFORT):
        messages = []
        self.node.create_subscription(kind, topic, lambda each: messages.append(each), qos)
        return messages

    def repeat(self, action, period_s):
        """Run the action in a thread, at that period, until the rig closes."""

        def loop():
            due_s = time.monotonic()
            try:
                while not self._closing.wait(max(due_s - time.monotonic(), 0)):
                    due_s = max(due_s + period_s, time.monotonic())
                    action()
            except Exception as error:
                self._failures.append(error)
                raise

        self._threads.append(threading.Thread(target=loop))
        self._threads[-1].start()

    def action_client(self, kind, name):
        # rclpy hands a client to the executor before it is whole, so that thread must make it.
        return self.result(self._executor.create_task(ActionClient, self.node, kind, name))

    def call(self, kind, service, **fields):
        client = self.node.create_client(kind, service)
        assert client.wait_for_service(PATIENCE_S)
        return self.result(client.call_async(kind.Request(**fields)))

    def result(self, future):
        wait_for(future.done)
        return future.result()

    def wait_until_says(self, name, words):
        """Return the node's diagnostic level once its message holds the words."""

        def status():
            assert self.processes[name].poll() is None, self.log(name)
            latest = self.statuses.get(name)
            return latest if latest and words in latest.message else None

        return ord(wait_for(status).level)

    def _note(self, array):
        for status in array.status:
            namespace, _, name = status.name.rpartition("/")
            if namespace == self.namespace:
                self.statuses[name] = status
