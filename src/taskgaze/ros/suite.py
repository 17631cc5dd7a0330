"""`taskgaze run --ros`: starting a scenario's nodes as processes, and stopping them all."""

import json
import os
import secrets
import selectors
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from taskgaze.errors import TaskgazeError
from taskgaze.recording.layout import unpack
from taskgaze.records import Gaze
from taskgaze.ros import lifeline
from taskgaze.ros.installation import require_ros
from taskgaze.ros.private import loopback_environment, own_network
from taskgaze.ros.table import command_for, nodes_for
from taskgaze.scenario import Scenario

_IDLE_S = 0.1


class Suite:
    """A scenario's nodes, running for the length of a `with` block. A simulated one is private.

    Attributes:
        max_steps: The most steps that a simulated episode can last, or 0 until it has begun.
        summary: The episode's figures, once it has ended.
    """

    def __init__(self, scenario: Scenario, parameters: Mapping[str, object]) -> None:
        """Every node gets the parameters, which load `scenario`; None and [] are left out."""
        require_ros()
        self.max_steps = 0
        self.summary: dict[str, float] | None = None
        self._scenario, self._parameters = scenario, parameters
        self._processes: list[_Process] = []
        self._running = ExitStack()

    def __enter__(self) -> "Suite":
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="taskgaze-")))
            file = _write_parameters(self._parameters, folder)  # a command line is no secret
            prefix, arguments = [], ["--ros-args", "--params-file", str(file)]
            environment = dict(os.environ)
            if self._scenario.world is not None:
                prefix = stack.enter_context(own_network())
                arguments += ["-r", f"__ns:=/run_{secrets.token_hex(4)}", "--log-level", "warn"]
                environment = loopback_environment(folder)
            stack.callback(self._stop)
            for name in nodes_for(self._scenario):
                command = [*prefix, *command_for(name), *arguments]
                self._processes.append(_Process(name, command, environment))
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def decisions(self) -> Iterator[Gaze | None]:
        """Yield each decision, and None between them, until the run ends."""
        with selectors.DefaultSelector() as selector:
            for process in self._processes:
                selector.register(process.line, selectors.EVENT_READ, process)
            while self.summary is None:
                ready = selector.select(_IDLE_S)
                yield None  # Ctrl-C ends the nodes too, and the caller may leave before that shows
                for news in (each for key, _ in ready for each in key.data.read()):
                    if "error" in news:
                        raise TaskgazeError(news["error"])
                    if "gaze" in news:
                        yield unpack(Gaze, news["gaze"])
                    self.max_steps = news.get("max_steps", self.max_steps)
                    if "summary" in news:
                        self.summary = vars(news["summary"])

    def _stop(self) -> None:
        for process in self._processes:
            process.line.close()
        deadline_s = time.monotonic() + lifeline.GRACE_S
        for process in self._processes:
            process.finish(deadline_s)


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


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A child inherits this, so that Ctrl-C does not end its first imports with a traceback."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Process:
    """One running node, and our end of its lifeline."""

    def __init__(self, name: str, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self.name, self._unread = name, b""
        self.line, theirs = socket.socketpair()
        with theirs, _ctrl_c_held_back():
            self._child = subprocess.Popen(
                command,
                env={**environment, lifeline.VARIABLE: str(theirs.fileno())},
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=sys.__stderr__,  # standard output is kept for the result
            )

    def read(self) -> list[dict[str, Any]]:
        received = b""
        with suppress(ConnectionError):
            received = self.line.recv(65536)
        if not received:
            code = self._child.wait()
            how = f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"
            raise TaskgazeError(f"The {self.name} node {how}, so the run was stopped.")
        *lines, self._unread = (self._unread + received).split(b"\n")
        return [
            vars(json.loads(line, object_hook=lambda d: SimpleNamespace(**d))) for line in lines
        ]

    def finish(self, deadline_s: float) -> None:
        try:
            self._child.wait(deadline_s - time.monotonic())
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            self._child.kill()
            self._child.wait()
