"""`taskgaze replay`: a recorded run, decided again and written up."""

from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json, print_table, progress
from taskgaze.errors import TaskgazeError


def replay(
    recording: Annotated[Path, typer.Argument(help="An MCAP file from `run --record`.")],
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Reproduce a recording's decisions. Then write its report and video."""
    from taskgaze.experiments.replay import replay_and_report
    from taskgaze.experiments.reports.words import figure, heading
    from taskgaze.experiments.run import REPORT
    from taskgaze.recording.reader import Recording

    recorded = Recording(recording)
    out = out or Path("out", f"{recording.stem}-replay")
    with progress(f"Replaying {recording.name}") as advance:
        replayed = replay_and_report(recorded, out, advance)
    if recorded.flaw:
        typer.echo(f"{recording} {recorded.flaw}; the steps before that were replayed.", err=True)
    summary = replayed.summary()
    if as_json:
        print_json({**summary, "whole": not recorded.flaw, "report": str(out / REPORT)})
    else:
        print_table(["", recording.name], [(heading(k), figure(v)) for k, v in summary.items()])
        typer.echo(f"Report: {(out / REPORT).resolve()}")
    if replayed.differing:
        raise TaskgazeError(
            f"The decisions differ from the recorded ones, first at step {replayed.differing[0]}. "
            "The run used another version of taskgaze, a library or a plug-in."
        )
