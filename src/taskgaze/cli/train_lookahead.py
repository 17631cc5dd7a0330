"""`taskgaze train walking` and `train watching`: refit the policies of `lookahead`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json, progress

if TYPE_CHECKING:
    from taskgaze.arbiters.lookahead.network import Network
    from taskgaze.scenario import Scenario

_WALKING_ROUNDS, _WALKING_REFIT_ROUNDS = 45, 8
_WATCHING_ROUNDS, _WATCHING_REFIT_ROUNDS = 1100, 150


def walking(
    scenario: Annotated[
        str | None,
        typer.Argument(help="The walk-paper scenario to refit for. Without one, fit afresh."),
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(min=1, max=500, help="Each adds 4,000 walks.")
    ] = None,
    seed: options.Seed = 0,
    assignments: options.Assignments = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Learn lookahead's policy for the walk. It picks the behaviour that may perceive."""
    own = _own_scenario(scenario, assignments)
    from taskgaze.arbiters.lookahead.walking import load_policy
    from taskgaze.experiments.walk_training import fitted_q, walks

    family, start = (walks.walk_of(own), load_policy()) if own else (walks.any_walk, None)
    rounds = rounds or (_WALKING_REFIT_ROUNDS if own else _WALKING_ROUNDS)
    file = _keep_last("walking", fitted_q.improve(family, rounds, seed, start), rounds, out)
    _announce(file, rounds * fitted_q.STEPS_A_ROUND, as_json)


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
    """Learn lookahead's policy for watching. It turns, slows down or stays."""
    own = _own_scenario(scenario, assignments)
    from taskgaze.arbiters.lookahead.watching import load_policy
    from taskgaze.experiments.watch_training import ppo, rooms

    family, start = (rooms.robot_of(own), load_policy()) if own else (rooms.any_robot, None)
    rounds = rounds or (_WATCHING_REFIT_ROUNDS if own else _WATCHING_ROUNDS)
    policies = (latest.policy for latest in ppo.improve(family, rounds, seed, start))
    _announce(_keep_last("watching", policies, rounds, out), rounds * ppo.STEPS_A_ROUND, as_json)


def _own_scenario(name: str | None, assignments: list[str] | None) -> "Scenario | None":
    from taskgaze.scenario import load_scenario

    if assignments and not name:
        raise typer.BadParameter("--set changes a scenario; name the one to refit for.")
    return load_scenario(name, assignments or ()) if name else None


def _keep_last(name: str, policies: "Iterator[Network]", rounds: int, out: Path | None) -> Path:
    from taskgaze.files import OutFolder

    file = f"{name}.npz"
    folder = OutFolder(out or Path("out", name), [file])
    with progress("Learning", rounds) as advance:
        for latest in policies:
            policy = latest
            advance()
    with folder.write(file) as scratch:
        policy.save(scratch)
    return folder.path / file


def _announce(file: Path, steps: int, as_json: bool) -> None:
    if as_json:
        print_json({"policy": str(file), "steps": steps})
    else:
        typer.echo(
            f"Wrote {file}. Name it as lookahead's `{file.stem}_policy`, and see with "
            "`taskgaze compare` whether it does better."
        )
