"""`taskgaze run` for a file with no world: on its own camera and head."""

import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from pathlib import Path
from threading import Event

import typer

from taskgaze.cameras import SourceKind, kind_of
from taskgaze.cli.console import print_json, progress
from taskgaze.cli.live_bids import LiveBids
from taskgaze.experiments.live import LiveRobot
from taskgaze.files import OutFolder
from taskgaze.recording.reader import Recording
from taskgaze.recording.recorder import Recorder, require_new
from taskgaze.scenario import Scenario


def run_robot(
    scenario: Scenario,
    file: Path,
    *,
    seed: int,
    seconds: float | None,
    out: Path | None,
    record: Path | None,
    as_json: bool,
) -> None:
    """Run until interrupted. A live camera has no end, so it is recorded only on request."""
    robot = LiveRobot(scenario, seed)
    if out is None and kind_of(str(scenario.camera.source)) is SourceKind.FILE:
        out = Path("out", file.stem)
    if out:
        from taskgaze.experiments.run import REPORT, VIDEO  # slow to import

        OutFolder(out, [REPORT, VIDEO])
        record = record or out / time.strftime("run-%Y%m%d-%H%M%S.mcap")
    if record:
        require_new(record)

    steps = 0
    with robot, _interruption() as interrupted, LiveBids(file.name) as bids, ExitStack() as stack:
        recorder = record and stack.enter_context(Recorder(record, scenario, seed))
        for decision in robot.decisions(inf if seconds is None else seconds):
            steps += decision is not None
            bids.show(decision.gaze if decision else None, health=robot.health)
            if decision and recorder:
                recorder.add(decision.seen, decision.gaze, decision.frame.rgb)
            if interrupted.is_set():
                break

    results: dict[str, object] = {"steps": steps}
    if record:
        results["recording"] = str(record)
    if out and record and steps:
        results["report"] = str(_report(record, out))
    if as_json:
        print_json(results)
    else:
        typer.echo("\n".join(f"{key.capitalize()}: {value}" for key, value in results.items()))


def _report(record: Path, out: Path) -> Path:
    from taskgaze.experiments.replay import replay_and_report
    from taskgaze.experiments.run import REPORT

    with progress("Writing the report") as advance:
        replay_and_report(Recording(record), out, advance)
    return out / REPORT


@contextmanager
def _interruption() -> Iterator[Event]:
    """Turn Ctrl-C and SIGTERM into a request to stop between frames. A second one is obeyed."""
    interrupted = Event()

    def restore() -> None:
        for number, handler in handlers.items():
            signal.signal(number, handler)

    def request_stop(*_: object) -> None:
        interrupted.set()
        restore()

    handlers = {each: signal.signal(each, request_stop) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield interrupted
    finally:
        restore()
