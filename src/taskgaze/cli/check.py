"""`taskgaze check`: validate a file without touching a device."""

from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json
from taskgaze.errors import InputError


def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A robot, task or sweep file.")],
    assignments: options.Assignments = None,
    world: options.WorldName = None,
    plug_ins: Annotated[
        bool, typer.Option("--plug-ins", help="Also try its behaviours and arbiter on test frames.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Check a file's every setting. No device is opened and no model is loaded."""
    from taskgaze.experiments.checking import check_plug_ins, check_settings
    from taskgaze.experiments.sweep.file import is_sweep
    from taskgaze.scenario import find_scenario, load_scenario
    from taskgaze.settings import read_yaml

    tree = read_yaml(path := find_scenario(file))
    if "steps" in tree and "camera" not in tree:
        _check_task(path, as_json)
        return
    if is_sweep(tree):
        if assignments or world:
            raise InputError(f"{file}: is a sweep; put changes under its `set`, not in options.")
        _check_sweep(path, plug_ins, as_json)
        return
    scenario = load_scenario(file, assignments or (), world)
    behaviours = check_settings(scenario)
    if plug_ins:
        check_plug_ins(scenario)
    if as_json:
        print_json({"file": file, "behaviours": behaviours, "arbiter": scenario.arbiter.type})
    else:
        typer.echo(f"{file} is valid: {', '.join(behaviours)}; shared by {scenario.arbiter.type}.")


def _check_task(file: Path, as_json: bool) -> None:
    from taskgaze.tasks.graph import load_task

    task = load_task(file)
    if as_json:
        print_json({"file": str(file), "steps": task.names, "states": task.state_count})
    else:
        typer.echo(f"{file} is valid: {len(task.names)} steps, {task.state_count:,} task states.")


def _check_sweep(file: Path, plug_ins: bool, as_json: bool) -> None:
    from taskgaze.experiments.checking import check_plug_ins
    from taskgaze.experiments.sweep.plan import load_sweep

    sweep = load_sweep(file)
    for cell in sweep.points[0].cells.values() if plug_ins else ():
        check_plug_ins(cell.scenario)
    if as_json:
        points = [point.levels for point in sweep.points]
        print_json(
            {
                "file": str(file),
                "arbiters": sweep.arbiters,
                "points": points,
                "episodes": sweep.size,
            }
        )
    else:
        typer.echo(
            f"{file} is valid: {', '.join(sweep.arbiters)}; {len(sweep.points):,} grid point(s), "
            f"{sweep.size:,} episodes in all."
        )
