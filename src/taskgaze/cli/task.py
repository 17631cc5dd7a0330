"""`taskgaze task`: learn a task from a classifier's scores, and follow it."""

import csv
import sys
from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json

app = typer.Typer(help="Tell which step of a task someone is at.", no_args_is_help=True)


@app.command()
def fit(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="CSV...", help="One recording each: time_s, step, score:<step>..."),
    ],
    out: Annotated[Path, typer.Option(metavar="MODEL.npz", help="Where the model goes.")],
    task: Annotated[
        str | None, typer.Option(metavar="FILE", help="A task file, which limits the order.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Learn a task from scored recordings. That includes how far to trust the scores."""
    from taskgaze.tasks.graph import load_task
    from taskgaze.tasks.scores.fitting import fit_tracker
    from taskgaze.tasks.scores.recordings import read_recordings
    from taskgaze.tasks.scores.tracker import KIND
    from taskgaze.tasks.storage import require_replaceable

    require_replaceable(out, KIND)
    graph = load_task(task) if task else None
    names, recordings = read_recordings(files)
    fit_tracker(names, recordings, graph).save(out)
    if as_json:
        print_json({"model": str(out), "steps": names, "recordings": len(recordings)})
    else:
        typer.echo(f"Wrote {out}: {len(names)} steps, from {len(recordings)} recordings.")


@app.command()
def track(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="From `task fit`.")],
    file: Annotated[Path, typer.Argument(metavar="CSV", help="time_s and score:<step>...")],
    smooth: Annotated[bool, typer.Option("--smooth", help="Use later rows too.")] = False,
) -> None:
    """Print time_s,step for each row. Without --smooth, a row's answer uses only the past."""
    import numpy as np

    from taskgaze.tables import as_inert_text
    from taskgaze.tasks.scores.recordings import stream_scores
    from taskgaze.tasks.scores.tracker import StepTracker

    tracker = StepTracker.load(model)
    names, parts = tracker.habits.names, stream_scores(file, tracker.habits.names)
    if smooth:
        times_s, scores = map(np.concatenate, zip(*parts, strict=True))
        parts = iter([(times_s, scores)])
    chances_of = tracker.smooth if smooth else tracker.follow()
    cells = [as_inert_text(name) for name in names]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for part, (times_s, scores) in enumerate(parts):
        if not part:
            writer.writerow(["time_s", "step"])
        steps = chances_of(times_s, scores).argmax(axis=1)
        for time_s, step in zip(times_s.tolist(), steps.tolist(), strict=True):
            writer.writerow([repr(time_s).removesuffix(".0"), cells[step]])
