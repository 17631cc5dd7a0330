"""The processor time of `step` and of a `lookahead` decision, as the targets grow in number."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from benchmarks.arena import Arena, Kind, Robot, paths
from benchmarks.tables import print_table
from taskgaze.arbiters import HeadModel, Look
from taskgaze.arbiters.lookahead.arbiter import Lookahead
from taskgaze.behaviours import Stakes

DOORWAY = Arena(
    [],
    rate_hz=30,
    delay_frames=3,
    tilt_limits_deg=(-30, 45),
    others=[{"type": "revisit", "pan_deg": 70, "every_s": 4}, {"type": "explore"}],
)
SECONDS = 60

_decisions_s: list[float] = []


class TimedLookahead(Lookahead):
    """Notes how long each decision takes."""

    def choose(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        started_s = time.thread_time()
        look = super().choose(stakes, head)
        _decisions_s.append(time.thread_time() - started_s)
        return look


def percentiles_ms(arena: Arena) -> list[str]:
    """Return the median and the 99th percentile of a step, and then of the decision within it."""
    kinds, frames = paths(arena, 0, SECONDS)
    labels, robot = [kind.label for kind in kinds], Robot(arena, f"{__name__}:TimedLookahead")
    steps_s = []
    _decisions_s.clear()
    for aims_rad in frames:
        seen = robot.observe(labels, aims_rad)
        started_s = time.thread_time()
        gaze = robot.controller.step(seen)
        steps_s.append(time.thread_time() - started_s)
        robot.obey(gaze)
    return [f"{1000 * s:.2f}" for s in np.percentile([steps_s, _decisions_s], [50, 99], 1).T.flat]


def rows() -> Iterator[list[object]]:
    """Time targets that share a label, and targets that have a `track` each."""
    for number in (1, 10, 30, 100):
        shared = replace(DOORWAY, kinds=[Kind(number, counted=False)])
        yield [number, "one", *percentiles_ms(shared)]
    for number in (10, 100):
        apart = replace(DOORWAY, kinds=[Kind(1, f"label {index}") for index in range(number)])
        yield [number, "one each", *percentiles_ms(apart)]


if __name__ == "__main__":
    headings = ["Targets", "Labels", "Step, median", "99th", "Decision, median", "99th"]
    print_table("Processor time, in ms", headings, rows())
