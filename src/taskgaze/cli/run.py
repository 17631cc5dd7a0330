"""`taskgaze run`: one episode, with its video and report."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json, print_table

if TYPE_CHECKING:
    from taskgaze.scenario import Scenario


def run(
    scenario: options.ScenarioName,
    arbiter: Annotated[str | None, typer.Option(help="Overrides the scenario's.")] = None,
    seed: options.Seed = 0,
    episode: Annotated[int, typer.Option(min=0, help="Which of a comparison's worlds.")] = 0,
    assignments: options.Assignments = None,
    world: options.WorldName = None,
    out: options.Out = None,
    ros: Annotated[bool, typer.Option("--ros", help="Run it over ROS 2 nodes.")] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Record it to a new MCAP file.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0, help="Stop a run on a real camera after this long.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Run one simulated episode, or a robot on its camera and head."""
    from taskgaze.scenario import load_scenario

    loaded = load_scenario(scenario, assignments or (), world).with_arbiter(arbiter)
    # The nodes load the scenario again, each for itself.
    loading = {"file": scenario, "set": assignments, "world": world, "arbiter": arbiter}
    if loaded.world is None:
        from taskgaze.cli.run_robot import run_robot

        run_robot(
            loaded,
            Path(scenario),
            seed=seed,
            seconds=seconds,
            out=out,
            record=record,
            as_json=as_json,
            over_ros=loading if ros else None,
        )
        return

    from taskgaze.experiments.reports.words import figure, heading
    from taskgaze.experiments.run import REPORT

    out = out or Path("out", Path(scenario).stem)
    if ros:
        parameters: dict[str, object] = {**loading, "seed": seed, "episode": episode, "out": out}
        summary = _simulate_over_ros(loaded, Path(scenario).name, parameters, record)
    else:
        summary = _simulate(loaded, Path(scenario).name, seed, episode, out, record)
    if as_json:
        print_json({**summary, "report": str(out / REPORT)})
    else:
        print_table(
            ["", loaded.arbiter.type], [(heading(k), figure(v)) for k, v in summary.items()]
        )
        typer.echo(f"Report: {(out / REPORT).resolve()}")


def _simulate(
    scenario: "Scenario",
    title: str,
    seed: int,
    episode: int,
    out: Path,
    record: Path | None,
) -> dict[str, float]:
    from taskgaze.cli.live_bids import LiveBids
    from taskgaze.experiments.episode import LocalAgent
    from taskgaze.experiments.run import run_and_report

    agent = LocalAgent(scenario, seed, episode)
    with LiveBids(title) as bids, ExitStack() as stack:
        if record:
            from taskgaze.recording.recorder import Recorder

            agent.on_decision = stack.enter_context(Recorder(record, scenario, seed, episode)).add
        return run_and_report(
            scenario,
            agent,
            seed,
            out,
            episode=episode,
            on_step=lambda step, total: bids.show(step.gaze, total),
        ).summary()


def _simulate_over_ros(
    scenario: "Scenario", title: str, parameters: dict[str, object], record: Path | None
) -> dict[str, float]:
    from taskgaze.cli.live_bids import LiveBids
    from taskgaze.recording.recorder import require_new
    from taskgaze.ros.suite import Suite

    if record:
        require_new(record)
    with Suite(scenario, {**parameters, "record": record}) as suite, LiveBids(title) as bids:
        for gaze in filter(None, suite.decisions()):
            bids.show(gaze, suite.max_steps)
    return suite.summary or {}
