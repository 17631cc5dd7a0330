"""One episode for a person to watch: played, filmed and written up."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from taskgaze.experiments.episode import Agent, Episode, Sensed, build_world, play
from taskgaze.experiments.reports.episode import episode_page
from taskgaze.experiments.reports.panels import compose
from taskgaze.experiments.reports.video import VideoWriter
from taskgaze.files import OutFolder
from taskgaze.scenario import Scenario
from taskgaze.worlds import Step

REPORT, VIDEO = "report.html", "video.mp4"


def run_and_report(
    scenario: Scenario,
    agent: Agent,
    seed: int,
    out: Path,
    *,
    episode: int = 0,
    on_step: Callable[[Step, int], None] = lambda _step, _max_steps: None,
) -> Episode:
    """Play one episode, and write its video and report into `out`."""
    with closing(build_world(scenario, seed, episode, shown=True)) as world:
        folder = OutFolder(out, [REPORT, VIDEO])
        with folder.write(VIDEO) as scratch, VideoWriter(scratch) as video:
            elapsed_s = 0.0

            def film(step: Step, sensed: Sensed) -> None:
                nonlocal elapsed_s
                views = world.film()
                for index, outside in enumerate(views):
                    picture = compose(outside, sensed, step.gaze, scenario.camera.lens)
                    video.add(picture, elapsed_s + world.period_s * index / len(views))
                elapsed_s += world.period_s
                on_step(step, world.max_steps)

            played = play(world, agent, film)
        page = episode_page(
            title=f"{scenario.world and scenario.world.type} with {scenario.arbiter.type}",
            details=f"Seed {seed}" + (f", episode {episode}" if episode else ""),
            gazes=[step.gaze for step in played.steps],
            times_s=[index * world.period_s for index in range(len(played.steps) + 1)],
            totals=played.summary(),
            charts=world.charts(played.steps),
            video=out / VIDEO,
        )
    with folder.write(REPORT) as scratch:
        scratch.write_text(page, encoding="utf-8")
    return played
