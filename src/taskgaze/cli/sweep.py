"""`taskgaze sweep`: a grid of settings, arbiters and seeds."""

from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json, print_table, progress

_TABLE, _REPORT, _STORE = "results.csv", "report.html", "progress.sqlite"


def sweep(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A sweep file, in YAML.")],
    workers: Annotated[
        int, typer.Option(min=0, max=1024, help="Local processes; 0 is one a core.")
    ] = 0,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster instead.")
    ] = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Play every arbiter at every point of a grid. Run it again to carry on where it stopped."""
    from taskgaze.experiments.sweep.plan import load_sweep
    from taskgaze.experiments.sweep.playing import play_sweep
    from taskgaze.experiments.sweep.results import SweepResults, write_table
    from taskgaze.experiments.sweep.store import open_store
    from taskgaze.files import OutFolder
    from taskgaze.redaction import redact

    plan = load_sweep(file)
    folder = OutFolder(out or Path("out", f"{file.stem}-sweep"), [_TABLE, _REPORT])
    with open_store(folder.path / _STORE) as store:
        with progress("Playing") as advance:
            played = play_sweep(
                plan, store, scheduler=scheduler, workers=workers, on_progress=advance
            )
        with folder.write(_TABLE) as scratch:
            write_table(scratch, plan, store)
        results = SweepResults.read(plan, store)

    from taskgaze.experiments.reports.sweep import sweep_page, sweep_table

    fixed = [f"{key}={value}" for key, value in redact(plan.file.fixed).items()]
    worlds = f"{results.returns.shape[-1]:,} paired episodes at each point"
    with folder.write(_REPORT) as scratch:
        details = ", ".join([plan.file.scenario, worlds, *fixed])
        scratch.write_text(sweep_page(results, f"Sweep of {file.name}", details), encoding="utf-8")
    table, report = folder.path / _TABLE, folder.path / _REPORT
    if as_json:
        points = [
            {"levels": point.levels, "arbiters": results.at(index).as_json(returns=False)}
            for index, point in enumerate(plan.points)
        ]
        counts = {"episodes": plan.size, "played": played}
        print_json({**counts, "points": points, "table": str(table), "report": str(report)})
    else:
        print_table(*sweep_table(results.overall(), plan.baseline))
        typer.echo(f"Played {played:,} episodes, and reused {plan.size - played:,}.")
        typer.echo(f"Table: {table.resolve()}\nReport: {report.resolve()}")
