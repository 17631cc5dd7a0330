"""Feeding a recording's observations to a new controller, and reporting on what it decides."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import isclose
from pathlib import Path

from taskgaze.controller import GazeController
from taskgaze.errors import InputError
from taskgaze.experiments.reports.episode import episode_page
from taskgaze.experiments.reports.replay_film import ReplayFilm
from taskgaze.experiments.reports.video import VideoWriter
from taskgaze.experiments.run import REPORT, VIDEO
from taskgaze.files import OutFolder
from taskgaze.recording.reader import Picture, Recording
from taskgaze.records import Gaze

SAME_RAD = 1e-9  # another processor may round differently
_LONGEST_PAUSE_S = 2.0  # in the video; a clock may have jumped by years


@dataclass
class Replay:
    """The decisions made again, without their tracks.

    Attributes:
        times_s: When each was made, on a clock that starts at 0 and never goes back.
        differing: The numbers, from 1, of the steps that were decided otherwise in the recording.
    """

    gazes: list[Gaze] = field(default_factory=list)
    times_s: list[float] = field(default_factory=list)
    differing: list[int] = field(default_factory=list)

    def add(self, gaze: Gaze, recorded: Gaze) -> None:
        """Append a decision, and compare it."""
        pause_s = gaze.stamp_s - self.gazes[-1].stamp_s if self.gazes else 0.0
        before_s = self.times_s[-1] if self.gazes else 0.0
        self.times_s.append(before_s + min(max(pause_s, 0.0), _LONGEST_PAUSE_S))
        self.gazes.append(replace(gaze, tracks=()))
        if not _same(gaze, recorded):
            self.differing.append(len(self.gazes))

    def summary(self) -> dict[str, float]:
        """Return the figures that `replay --json` prints."""
        steps = len(self.gazes)
        return {"steps": steps, "reproduced": steps - len(self.differing)}


def replay_and_report(
    recording: Recording, out: Path, on_step: Callable[[], None] = lambda: None
) -> Replay:
    """Decide every step again, and write the video and the report into `out`."""
    manifest, replay = recording.manifest, Replay()
    scenario = manifest.scenario
    controller = GazeController(scenario, manifest.seed, manifest.episode)
    folder = OutFolder(out, [REPORT, VIDEO])
    with folder.write(VIDEO) as scratch, VideoWriter(scratch) as video:
        film = ReplayFilm(video, scenario)
        for item in recording:
            if isinstance(item, Picture):
                film.add_picture(item)
            else:
                replay.add(gaze := controller.step(item.seen), item.gaze)
                film.add_step(item.seen, gaze, replay.times_s[-1])
                on_step()
        if not replay.gazes:
            raise InputError(f"{recording.path} {recording.flaw or 'ends'} before its first step.")
        film.finish()
    last_step_s = replay.times_s[-1] / len(replay.gazes) or 1 / scenario.camera.rate_hz
    page = episode_page(
        title=f"{recording.path.name} with {scenario.arbiter.type}",
        details=f"Replayed, seed {manifest.seed}",
        gazes=replay.gazes,
        times_s=[*replay.times_s, replay.times_s[-1] + last_step_s],
        totals=replay.summary(),
        video=out / VIDEO,
    )
    with folder.write(REPORT) as scratch:
        scratch.write_text(page, encoding="utf-8")
    return replay


def _same(gaze: Gaze, recorded: Gaze) -> bool:
    def chosen(each: Gaze) -> object:
        return each.winner, {actuator: action.name for actuator, action in each.actions.items()}

    return (
        chosen(gaze) == chosen(recorded)
        and isclose(gaze.pan_rad, recorded.pan_rad, abs_tol=SAME_RAD)
        and isclose(gaze.tilt_rad, recorded.tilt_rad, abs_tol=SAME_RAD)
    )
