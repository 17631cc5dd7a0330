"""A node's line to the `taskgaze run` that started it: news goes up, and its end means stop."""

import json
import os
import signal
import socket
import time
from contextlib import suppress
from functools import cache
from threading import Thread

from taskgaze.recording.layout import as_dict, pack
from taskgaze.records import Gaze

VARIABLE = "TASKGAZE_LIFELINE_FD"
GRACE_S = 20.0  # a node that has not stopped by then is ended


@cache
def _line() -> socket.socket | None:
    return socket.socket(fileno=int(fd)) if (fd := os.environ.get(VARIABLE)) else None


def tell(**news: object) -> bool:
    """Send news to the parent. Return False if the node was started some other way."""
    if line := _line():
        with suppress(OSError):
            line.sendall(json.dumps(news).encode() + b"\n")
    return line is not None


def tell_decision(gaze: Gaze) -> None:
    """Send the parent a decision to show."""
    if _line():
        tell(gaze=pack(gaze, as_dict))


def watch() -> None:
    """Send this process SIGTERM when the parent hangs up, which a killed parent does too."""

    def wait(line: socket.socket) -> None:
        with suppress(OSError):
            line.recv(1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_S)
        os._exit(1)

    if line := _line():
        Thread(target=wait, args=[line], name="lifeline", daemon=True).start()
