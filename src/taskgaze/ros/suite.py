"""`taskgaze run --ros`: starting a scenario's nodes as processes, and stopping them all."""

import json
import os
import secrets
import selectors
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from taskgaze.errors import TaskgazeError
from taskgaze.recording.recorder import require_new
from taskgaze.ros import lifeline
from taskgaze.ros.installation import require_ros
from taskgaze.ros.private import loopback_environment, own_network
from taskgaze.ros.table import command_for, nodes_for
from taskgaze.scenario import Scenario


def run_nodes(
    scenario: Scenario,
    parameters: Mapping[str, object],
    record: Path | None,
    on_step: Callable[[int], None],
) -> dict[str, float]:
    """Run the nodes until the episode ends, and return its summary; on a robot, until Ctrl-C.

    Args:
        scenario: What the parameters load. If it is simulated, the run is private.
        parameters: For every node. Those that are None or empty are left out.
        record: A new file to record the run to.
        on_step: Called after each simulated step, with the most steps that there can be.
    """
    require_ros()
    if record:
        require_new(record)
        parameters = {**parameters, "record": record}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="taskgaze-")))
        file = _write_parameters(parameters, folder)  # a command line would show passwords
        prefix, arguments = [], ["--ros-args", "--params-file", str(file)]
        environment = dict(os.environ)
        if scenario.world is not None:
            prefix = stack.enter_context(own_network())
            arguments += ["-r", f"__ns:=/taskgaze_{secrets.token_hex(4)}", "--log-level", "warn"]
            environment = {**loopback_environment(), "ROS_LOG_DIR": str(folder)}
        commands = {n: [*prefix, *command_for(n), *arguments] for n in nodes_for(scenario)}
        return _follow(stack.enter_context(_started(commands, environment)), on_step)


def _write_parameters(parameters: Mapping[str, object], folder: Path) -> Path:
    given = {
        name: str(value) if isinstance(value, Path) else value
        for name, value in parameters.items()
        if value not in (None, [])
    }
    # As JSON, every text is quoted, so ROS cannot take a file called `yes` or `1` for another type.
    file = folder / "parameters.yaml"
    file.write_text(json.dumps({"/**": {"ros__parameters": given}}, ensure_ascii=False), "utf-8")
    return file


class _Process:
    """One running node, and our end of its lifeline."""

    def __init__(self, name: str, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self.name, self._unread = name, b""
        self.line, theirs = socket.socketpair()
        with theirs:
            self._child = subprocess.Popen(
                command,
                env={**environment, lifeline.VARIABLE: str(theirs.fileno())},
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=sys.__stderr__,  # standard output is kept for the result
            )

    def read(self) -> list[dict[str, Any]]:
        if not (received := self.line.recv(65536)):
            code = self._child.wait()
            how = f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"
            raise TaskgazeError(f"The {self.name} node {how}, so the run was stopped.")
        *lines, self._unread = (self._unread + received).split(b"\n")
        return [json.loads(line) for line in lines]

    def finish(self, deadline_s: float) -> None:
        try:
            self._child.wait(deadline_s - time.monotonic())
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            self._child.kill()
            self._child.wait()


@contextmanager
def _started(
    commands: Mapping[str, Sequence[str]], environment: Mapping[str, str]
) -> Iterator[list[_Process]]:
    processes: list[_Process] = []
    try:
        processes.extend(_Process(name, each, environment) for name, each in commands.items())
        yield processes
    finally:
        for process in processes:
            process.line.close()
        deadline_s = time.monotonic() + lifeline.GRACE_S
        for process in processes:
            process.finish(deadline_s)


def _follow(processes: Sequence[_Process], on_step: Callable[[int], None]) -> dict[str, float]:
    with selectors.DefaultSelector() as selector:
        for process in processes:
            selector.register(process.line, selectors.EVENT_READ, process)
        while True:
            for news in (each for key, _ in selector.select() for each in key.data.read()):
                if "error" in news:
                    raise TaskgazeError(news["error"])
                if "summary" in news:
                    return dict(news["summary"])
                on_step(news["max_steps"])
