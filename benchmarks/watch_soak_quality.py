"""Whether memory, latency and covariances hold over a long run on frames that misbehave."""

import argparse
import resource
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.arena import Kind, Robot, paths
from benchmarks.tables import print_table
from benchmarks.watch_speed import DOORWAY
from taskgaze import Gaze, Observation

ARENA = replace(DOORWAY, kinds=[Kind(4, importance=3, counted=False), Kind(1, "cat")])
STAGES, SCENE_S, FAULT_SHARE = 5, 100, 0.01


def is_sound(gaze: Gaze) -> bool:
    """Say whether the goal is within the limits, and every bid and covariance is valid."""
    return (
        abs(gaze.pan_rad) <= np.radians(ARENA.pan_deg)
        and all(0 <= bid < np.inf for bid in gaze.bids.values())
        and all(
            0 < xx < np.inf and xy == yx and xy**2 < xx * yy < np.inf
            for (xx, xy), (yx, yy) in (track.covariance_rad2 for track in gaze.tracks)
        )
    )


def steps(seed: int = 0) -> Iterator[tuple[float, Gaze]]:
    """Yield each step's processor time and answer, for ever. Each scene has new people."""
    robot, rng = Robot(ARENA, seed=seed), np.random.default_rng(seed)
    robot.time_s, before = 1.8e9, Observation(stamp_s=1.8e9)  # as a wall clock would stamp them
    while True:
        kinds, frames = paths(ARENA, int(rng.integers(2**31)), SCENE_S)
        labels = [kind.label for kind in kinds]
        for aims_rad in frames:
            seen = robot.observe(labels, aims_rad)
            if rng.random() < FAULT_SHARE:  # repeated, overtaken or not examined
                overtaken = replace(seen, stamp_s=seen.stamp_s - 1)
                seen = (before, overtaken, replace(seen, detections=None))[rng.integers(3)]
            started_s = time.thread_time()
            gaze = robot.controller.step(before := seen)
            yield time.thread_time() - started_s, gaze
            robot.obey(gaze)


def rows(total: int) -> Iterator[list[object]]:
    """Yield a row for each stage of the run."""
    run, spent_s = steps(), np.ones(total // STAGES)
    for stage in range(1, STAGES + 1):
        unsound = most_tracks = 0
        for index in range(len(spent_s)):
            spent_s[index], gaze = next(run)
            unsound += not is_sound(gaze)
            most_tracks = max(most_tracks, len(gaze.tracks))
        peak_mib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        latencies = (f"{1000 * each:.2f}" for each in np.percentile(spent_s, [50, 99]))
        yield [f"{stage * len(spent_s):,}", f"{peak_mib:.1f}", *latencies, most_tracks, unsound]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    headings = ["Steps", "Peak memory, MiB", "Median, ms", "99th, ms", "Most tracks", "Unsound"]
    print_table("A long run", headings, rows(parser.parse_args().steps))
