"""`taskgaze run`: one episode, with its video and report."""

from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json, print_table, progress


def run(
    scenario: options.ScenarioName,
    arbiter: Annotated[str | None, typer.Option(help="Overrides the scenario's.")] = None,
    seed: options.Seed = 0,
    episode: Annotated[int, typer.Option(min=0, help="Which of a comparison's worlds.")] = 0,
    assignments: options.Assignments = None,
    world: options.WorldName = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Run one episode, and write its report and video."""
    from taskgaze.experiments.episode import LocalAgent
    from taskgaze.experiments.reports.words import figure, heading
    from taskgaze.experiments.run import REPORT, run_and_report
    from taskgaze.scenario import load_scenario

    loaded = load_scenario(scenario, assignments or (), world).with_arbiter(arbiter)
    out = out or Path("out", Path(scenario).stem)
    agent = LocalAgent(loaded, seed, episode)
    with progress(f"Running {Path(scenario).name}") as advance:
        summary = run_and_report(
            loaded, agent, seed, out, episode=episode, on_step=lambda _, total: advance(total)
        ).summary()
    if as_json:
        print_json({**summary, "report": str(out / REPORT)})
    else:
        print_table(
            ["", loaded.arbiter.type], [(heading(k), figure(v)) for k, v in summary.items()]
        )
        typer.echo(f"Report: {(out / REPORT).resolve()}")
