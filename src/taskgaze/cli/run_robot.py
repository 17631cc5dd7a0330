"""`taskgaze run` for a file with no world: on its own camera and head."""

import signal
import time
from collections.abc import Iterator, Mapping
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

_NODES_START_S = 60.0  # --seconds counts from their first decision, if that comes within this


def run_robot(
    scenario: Scenario,
    file: Path,
    *,
    seed: int,
    seconds: float | None,
    out: Path | None,
    record: Path | None,
    as_json: bool,
    over_ros: Mapping[str, object] | None = None,
) -> None:
    """Run until interrupted. A live camera has no end, so it is recorded only on request.

    With `over_ros`, the parameters that load the scenario, the nodes do the work.
    """
    if out is None and kind_of(str(scenario.camera.source)) is SourceKind.FILE:
        out = Path("out", file.stem)
    if out:
        from taskgaze.experiments.run import REPORT, VIDEO  # slow to import

        OutFolder(out, [REPORT, VIDEO])
        record = record or out / time.strftime("run-%Y%m%d-%H%M%S.mcap")
    if record:
        require_new(record)

    duration_s = inf if seconds is None else seconds
    if over_ros:
        parameters = {**over_ros, "seed": seed, "record": record}
        steps = _run_nodes(scenario, file.name, parameters, duration_s)
    else:
        steps = _run_here(scenario, file.name, seed, record, duration_s)

    results: dict[str, object] = {"steps": steps}
    if record:
        results["recording"] = str(record)
    if out and record and steps:
        results["report"] = str(_report(record, out))
    if as_json:
        print_json(results)
    else:
        typer.echo("\n".join(f"{key.capitalize()}: {value}" for key, value in results.items()))


def _run_here(
    scenario: Scenario, title: str, seed: int, record: Path | None, duration_s: float
) -> int:
    robot, steps = LiveRobot(scenario, seed), 0
    with robot, _interruption() as interrupted, LiveBids(title) as bids, ExitStack() as stack:
        recorder = record and stack.enter_context(Recorder(record, scenario, seed))
        for decision in robot.decisions(duration_s):
            steps += decision is not None
            bids.show(decision.gaze if decision else None, health=robot.health)
            if decision and recorder:
                recorder.add(decision.seen, decision.gaze, decision.frame.rgb)
            if interrupted.is_set():
                break
    return steps


def _run_nodes(
    scenario: Scenario, title: str, parameters: Mapping[str, object], duration_s: float
) -> int:
    from taskgaze.ros.suite import Suite

    steps, until_s = 0, time.monotonic() + _NODES_START_S + duration_s
    suite = Suite(scenario, parameters)
    with _interruption() as interrupted, suite, LiveBids(title) as bids:
        for gaze in suite.decisions():
            if gaze:
                steps, until_s = steps + 1, min(until_s, time.monotonic() + duration_s)
                bids.show(gaze)
            if interrupted.is_set() or time.monotonic() > until_s:
                break
    return steps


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
