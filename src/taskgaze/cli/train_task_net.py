"""`taskgaze train task-net`: learn the sandwich's dynamic Bayes net."""

from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json, progress


def task_net(
    scenario: options.ScenarioName = "sandwich",
    episodes: Annotated[int, typer.Option(min=1, max=10_000, help="Runs to learn from.")] = 40,
    seed: options.Seed = 1000,
    assignments: options.Assignments = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Learn the task net's parameters from simulated sandwiches."""
    from taskgaze.experiments.sandwich_runs import labelled_run
    from taskgaze.files import OutFolder
    from taskgaze.scenario import load_scenario
    from taskgaze.tasks.graph import load_task
    from taskgaze.tasks.learning import learn_net

    loaded = load_scenario(scenario, assignments or ()).model_copy(update={"task_model": None})
    name, runs = "sandwich.npz", []
    folder = OutFolder(out or Path("out", "task-net"), [name])
    with progress("Making sandwiches", episodes) as advance:
        for episode in range(episodes):
            runs.append(labelled_run(loaded, seed, episode)[1])
            advance()
    with folder.write(name) as scratch:
        learn_net(load_task("sandwich"), runs).save(scratch)
    if as_json:
        print_json({"net": str(folder.path / name), "episodes": episodes})
    else:
        typer.echo(f"Wrote {folder.path / name}. Name it as task_model.learned to use it.")
