"""`taskgaze compare`: several arbiters on the same worlds."""

from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json, print_table, progress

_REPORT = "report.html"


def compare(
    scenario: options.ScenarioName,
    arbiters: Annotated[
        str, typer.Option(metavar="A,B", help="Names, or module:Class for your own.")
    ] = "most-to-gain,round-robin",
    episodes: Annotated[int, typer.Option(help="How many worlds each one meets.")] = 100,
    regret: Annotated[
        bool, typer.Option("--regret", help="Add the oracle and the floor, to measure regret.")
    ] = False,
    seed: options.Seed = 0,
    assignments: options.Assignments = None,
    world: options.WorldName = None,
    jobs: Annotated[int, typer.Option(min=0, help="Most processes; 0 is one a core.")] = 0,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Play several arbiters on the same worlds. Their returns come with intervals."""
    from taskgaze.experiments import comparison
    from taskgaze.experiments.reports.comparison import (
        comparison_page,
        comparison_table,
        regret_table,
    )
    from taskgaze.files import OutFolder
    from taskgaze.redaction import redact
    from taskgaze.scenario import load_scenario

    loaded = load_scenario(scenario, assignments or (), world)
    names = [name.strip() for name in arbiters.split(",") if name.strip()]
    names += [name for name in comparison.REFERENCES if regret and name not in names]
    folder = OutFolder(out or Path("out", f"{Path(scenario).stem}-compare"), [_REPORT])
    with progress("Comparing", episodes) as advance:
        result = comparison.compare(loaded, names, episodes, seed, jobs=jobs, on_episode=advance)

    changes = map(redact, assignments or ())
    details = ", ".join([f"{episodes:,} paired episodes", f"seed {seed}", *changes])
    with folder.write(_REPORT) as scratch:
        page = comparison_page(result, f"Arbiters on {Path(scenario).name}", details)
        scratch.write_text(page, encoding="utf-8")
    report = folder.path / _REPORT
    if as_json:
        print_json({"arbiters": result.as_json(), "report": str(report)})
    else:
        print_table(*comparison_table(result))
        headings, rows = regret_table(result)
        if rows:
            typer.echo()
            print_table(headings, rows)
        typer.echo(f"Report: {report.resolve()}")
