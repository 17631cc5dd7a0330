"""`taskgaze train walking`: refit the policy with which `lookahead` takes turns."""

from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json, progress

_REFIT_ROUNDS, _SHIPPED_ROUNDS = 3, 10
_FILE = "walking.npz"


def walking(
    scenario: Annotated[
        str | None,
        typer.Argument(help="The walk-paper scenario to refit for. Without one, fit afresh."),
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(min=1, max=50, help="Each adds 4,000 walks.")
    ] = None,
    seed: options.Seed = 0,
    assignments: options.Assignments = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Learn which walking behaviour lookahead should let perceive, from rehearsed walks."""
    from taskgaze.arbiters.lookahead.walking import load_policy
    from taskgaze.experiments.walk_training import fitted_q, walks
    from taskgaze.files import OutFolder
    from taskgaze.scenario import load_scenario

    if assignments and not scenario:
        raise typer.BadParameter("--set changes a scenario; name one, such as walk-paper.")
    family = (
        walks.walk_of(load_scenario(scenario, assignments or ())) if scenario else walks.any_walk
    )
    rounds = rounds or (_REFIT_ROUNDS if scenario else _SHIPPED_ROUNDS)
    folder = OutFolder(out or Path("out", "walking"), [_FILE])
    with progress("Learning", rounds) as advance:
        for latest in fitted_q.improve(family, rounds, seed, load_policy() if scenario else None):
            policy = latest
            advance()
    with folder.write(_FILE) as scratch:
        policy.save(scratch)
    if as_json:
        print_json({"policy": str(folder.path / _FILE)})
    else:
        typer.echo(
            f"Wrote {folder.path / _FILE}. Name it as lookahead's `walking_policy`, and see with "
            "`taskgaze compare` whether it does better."
        )
