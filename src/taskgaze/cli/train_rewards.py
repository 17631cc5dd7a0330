"""`taskgaze train rewards`: what walkers care about, from where they walked."""

from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json, print_table, progress


def rewards(
    walks: Annotated[
        str,
        typer.Argument(
            metavar="WALKS", help="A CSV file, the VR walking archive, or a scenario to simulate."
        ),
    ],
    episodes: Annotated[int, typer.Option(min=1, max=2000, help="Walks to simulate.")] = 40,
    seed: options.Seed = 0,
    assignments: options.Assignments = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Recover importances and discounts from walks. They are written as a scenario."""
    from taskgaze.experiments.rewards import results
    from taskgaze.experiments.rewards.sources import load_walks
    from taskgaze.experiments.rewards.study import study_rewards
    from taskgaze.files import OutFolder

    trials, rules = load_walks(walks, assignments or (), seed, episodes)
    tasks = len({trial.task for trial in trials})
    names = [f"rewards-{n + 1}.yaml" for n in range(tasks)] if tasks > 1 else ["rewards.yaml"]
    folder = OutFolder(out or Path("out", "rewards"), names)
    with progress("Fitting") as advance:
        findings = dict(zip(names, study_rewards(trials, rules, advance), strict=True))
    for name, finding in findings.items():
        with folder.write(name) as scratch:
            results.write_scenario(scratch, finding.rewards, rules)
    if as_json:
        listed = [
            {**results.finding_as_json(finding), "scenario": str(folder.path / name)}
            for name, finding in findings.items()
        ]
        print_json({"tasks": listed})
        return
    for table in (results.rewards_table, results.errors_table):
        headings, rows = table(list(findings.values()))
        if rows:
            print_table(headings, rows)
            typer.echo()
    for name, finding in findings.items():
        typer.echo(f"Wrote {folder.path / name}" + (finding.task and f" ({finding.task})"))
