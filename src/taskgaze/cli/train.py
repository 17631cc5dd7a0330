"""`taskgaze train`: refit what ships already fitted, one subcommand for each."""

from pathlib import Path

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json, progress

app = typer.Typer(invoke_without_command=True)


@app.callback()
def train(
    context: typer.Context,
    seed: options.Seed = 0,
    assignments: options.Assignments = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Refit what ships already fitted. With no command, the walk's values."""
    if context.invoked_subcommand is None:
        values("walk", seed, assignments, out, as_json)
    elif seed or assignments or out or as_json:
        context.fail(f"Put the options after '{context.invoked_subcommand}'.")


@app.command()
def values(
    scenario: options.ScenarioName = "walk",
    seed: options.Seed = 0,
    assignments: options.Assignments = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Learn the walking behaviours' Q-functions. They depend on the world's noise."""
    from taskgaze.behaviours.walking.values import save_tables
    from taskgaze.experiments.value_training import learn_values
    from taskgaze.files import OutFolder
    from taskgaze.scenario import load_scenario

    loaded, name = load_scenario(scenario, assignments or ()), "values.npz"
    folder = OutFolder(out or Path("out", "values"), [name])
    with progress("Learning") as advance:
        tables = learn_values(loaded, seed, advance)
    with folder.write(name) as scratch:
        save_tables(scratch, tables)
    if as_json:
        print_json({"values": str(folder.path / name), "behaviours": list(tables)})
    else:
        typer.echo(f"Wrote {folder.path / name}. Name it as a behaviour's `values` to use it.")
