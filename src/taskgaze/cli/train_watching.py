"""`taskgaze train watching`: refit the policy with which `lookahead` sweeps."""

from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json, progress

_REFIT_ROUNDS, _SHIPPED_ROUNDS = 150, 1100
_FILE = "watching.npz"


def watching(
    scenario: Annotated[
        str | None,
        typer.Argument(help="The robot file to refit for. Without one, fit afresh for any robot."),
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(min=1, help="Each is 32,768 steps, and under a second.")
    ] = None,
    seed: options.Seed = 0,
    assignments: options.Assignments = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Learn when lookahead should turn, slow down or stay, from simulated rooms."""
    from taskgaze.arbiters.lookahead.watching import load_policy
    from taskgaze.experiments.watch_training import ppo, rooms
    from taskgaze.files import OutFolder
    from taskgaze.scenario import load_scenario

    family = (
        rooms.robot_of(load_scenario(scenario, assignments or ())) if scenario else rooms.any_robot
    )
    rounds = rounds or (_REFIT_ROUNDS if scenario else _SHIPPED_ROUNDS)
    folder = OutFolder(out or Path("out", "watching"), [_FILE])
    with progress("Learning", rounds) as advance:
        for latest in ppo.improve(family, rounds, seed, load_policy() if scenario else None):
            policy = latest.policy
            advance()
    with folder.write(_FILE) as scratch:
        policy.save(scratch)
    if as_json:
        print_json({"policy": str(folder.path / _FILE), "steps": rounds * ppo.STEPS_A_ROUND})
    else:
        typer.echo(
            f"Wrote {folder.path / _FILE}. Name it as lookahead's `watching_policy`, and see with "
            "`taskgaze compare` whether it does better."
        )
