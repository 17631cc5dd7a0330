"""`taskgaze check`: validate a file without touching a device."""

from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json


def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A robot or scenario file.")],
    assignments: options.Assignments = None,
    world: options.WorldName = None,
    plug_ins: Annotated[
        bool, typer.Option("--plug-ins", help="Also try its behaviours and arbiter on test frames.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Check a file's every setting. No device is opened and no model is loaded."""
    from taskgaze.experiments.checking import check_plug_ins, check_settings
    from taskgaze.scenario import load_scenario

    scenario = load_scenario(file, assignments or (), world)
    behaviours = check_settings(scenario)
    if plug_ins:
        check_plug_ins(scenario)
    if as_json:
        print_json({"file": file, "behaviours": behaviours, "arbiter": scenario.arbiter.type})
    else:
        typer.echo(f"{file} is valid: {', '.join(behaviours)}; shared by {scenario.arbiter.type}.")
