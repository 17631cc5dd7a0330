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
    seed: options.Seed = 0,
    assignments: options.Assignments = None,
    world: options.WorldName = None,
    jobs: Annotated[int, typer.Option(min=0, help="Most processes; 0 is one a core.")] = 0,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Play several arbiters on the same worlds, and report their returns with intervals."""
    from taskgaze.experiments import comparison
    from taskgaze.experiments.reports.comparison import comparison_page, comparison_table
    from taskgaze.files import OutFolder
    from taskgaze.scenario import load_scenario

    loaded = load_scenario(scenario, assignments or (), world)
    names = [name.strip() for name in arbiters.split(",") if name.strip()]
    folder = OutFolder(out or Path("out", f"{Path(scenario).stem}-compare"), [_REPORT])
    with progress("Comparing", episodes) as advance:
        result = comparison.compare(loaded, names, episodes, seed, jobs=jobs, on_episode=advance)

    of_the_world = [each for each in assignments or () if each.startswith("world.")]
    details = ", ".join([f"{episodes:,} paired episodes", f"seed {seed}", *of_the_world])
    with folder.write(_REPORT) as scratch:
        page = comparison_page(result, f"Arbiters on {Path(scenario).name}", details)
        scratch.write_text(page, encoding="utf-8")
    report = folder.path / _REPORT
    if as_json:
        figures = {
            name: {
                "mean": result.mean(name).mean,
                "ci95": result.mean(name).ci95,
                "returns": result.values(name).tolist(),
                "totals": {key: result.mean(name, key).mean for key in result.counted},
            }
            for name in names
        }
        print_json({"arbiters": figures, "report": str(report)})
    else:
        print_table(*comparison_table(result))
        typer.echo(f"Report: {report.resolve()}")
