"""Starting one node: `python -m taskgaze.ros NODE [--ros-args ...]`."""

import gc
import os
import signal
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from pkgutil import resolve_name
from threading import Event

from taskgaze.errors import InputError, TaskgazeError, suggest
from taskgaze.ros import lifeline
from taskgaze.ros.installation import require_current_messages, require_ros
from taskgaze.ros.private import robot_variables
from taskgaze.ros.table import NODES


def main(name: str) -> None:
    """Run the node until it ends or is told to stop. A mistake gets one message."""
    sys.path.append(str(Path.cwd()))  # as the command line does, for `module:Class`
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # starting can be long, and moves nothing
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])  # `run` holds it back until here
    lifeline.watch()
    try:
        _run(name)
    except (TaskgazeError, OSError) as error:
        sys.exit(1 if lifeline.tell(error=str(error)) else f"taskgaze {name}: {error}")


def _run(name: str) -> None:
    if name not in NODES:
        raise InputError(f"Unknown node '{name}'. {suggest(name, NODES)}")
    require_ros()
    require_current_messages()
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    node_class, stopping = resolve_name(NODES[name].target), Event()
    os.environ.update(robot_variables())
    # rclpy's own handlers would close the publishers before the head could stop the base.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        stack.callback(rclpy.try_shutdown)
        node = node_class(name, stopping)
        stack.callback(node.destroy_node)
        with node.resources:
            node.start()
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: stopping.set())
            gc.freeze()  # a full collection over the libraries would hold up several frames
            node.run()


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "")
