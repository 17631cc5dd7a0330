"""`lookahead`'s miss time against the baselines', on settings that nothing was tuned to."""

import argparse
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from math import degrees

import numpy as np

from benchmarks.arena import Arena, Kind, Robot, miss_share, paths
from benchmarks.tables import print_table
from taskgaze.experiments.comparison import summarise
from taskgaze.experiments.intervals import ratio_of
from taskgaze.plugins import Choice

Measure = Callable[[Arena, str, int], float]

TILTS = (-25.0, 40.0)
EXPLORE = {"type": "explore"}
DOOR = {"type": "revisit", "pan_deg": -60, "every_s": 5}


def labels(*importances_and_speeds: tuple[float, float]) -> list[Kind]:
    """Return targets that each have a `track` of their own, with `count: 1`."""
    return [Kind(1, f"label {n}", *each) for n, each in enumerate(importances_and_speeds)]


IN_WATCH = {
    "3 people, 100°/s": Arena([Kind(3, speed_deg_s=12)], head_deg_s=100, pan_deg=110),
    "12 people, 150°/s, tilts": Arena([Kind(12)], head_deg_s=150, tilt_limits_deg=TILTS),
    "7 people, 45°/s": Arena([Kind(7, speed_deg_s=7)], head_deg_s=45, pan_deg=100),
    "5 people, 360°/s, 40° lens": Arena([Kind(5)], head_deg_s=360, hfov_deg=40, pan_deg=150),
    "4 labels, 70°/s": Arena(labels((4, 12), (1, 6), (1, 15), (2, 3)), head_deg_s=70),
    "5 labels, 220°/s": Arena(labels((1, 4), (6, 18), (2, 8), (1, 25), (3, 6)), head_deg_s=220),
    "A changing crowd, a door and `explore`, tilts": Arena(
        [Kind(5, importance=3, counted=False)], tilt_limits_deg=TILTS, others=[DOOR, EXPLORE]
    ),
}
IN_ARENA = {
    "4 that bounce, 90°/s, no ids": Arena(
        [Kind(4)], head_deg_s=90, motion="bounce", ids="none", delay_frames=0
    ),
    "10 that wander, 180°/s, 0.2 s late": Arena(
        [Kind(10, speed_deg_s=8, tolerance_deg=6)], head_deg_s=180, memory_s=1, delay_frames=2
    ),
    "3 labels that pause, 15 Hz, 5 px of noise": Arena(
        labels((3, 15), (1, 10), (1, 5)), motion="pause", rate_hz=15, delay_frames=2, noise_px=5
    ),
    "6 labels that wander, 60°/s, 6 Hz": Arena(
        labels((1, 5), (1, 12), (5, 8), (2, 15), (1, 3), (3, 5)), head_deg_s=60, rate_hz=6
    ),
    "6 that also rise and fall, 160°/s": Arena(
        [Kind(6)], head_deg_s=160, tilt_limits_deg=TILTS, spread_deg=25, rise_share=0.7
    ),
    "5 with no `count`, and `explore`, tilts": Arena(
        [Kind(5, counted=False)],
        tilt_limits_deg=TILTS,
        spread_deg=12,
        rise_share=0.2,
        others=[EXPLORE],
    ),
}
FAR = {
    "An 18° lens": Arena([Kind(3, speed_deg_s=4, tolerance_deg=3)], hfov_deg=18, pan_deg=60),
    "A 120° lens, 25 targets": Arena([Kind(25)], hfov_deg=120, pan_deg=170, rate_hz=5),
    "A head of 1,000°/s": Arena([Kind(6, speed_deg_s=30)], head_deg_s=1000),
    "A head of 15°/s, 3 Hz": Arena([Kind(4, speed_deg_s=3)], head_deg_s=15, rate_hz=3),
    "A camera 0.5 s late": Arena([Kind(4)], delay_frames=5),
}
GAUGES = [
    {"type": "examples.gauge:Gauge", "name": str(pan), "pan_deg": pan, "tilt_deg": tilt}
    for pan, tilt in ((-100, 35), (20, -25))
]
WITH_GAUGES = {"3 targets and two gauges": Arena([Kind(3)], tilt_limits_deg=TILTS, others=GAUGES)}


def miss_share_in_watch(arena: Arena, arbiter: str, seed: int) -> float:
    """Put the arena's robot file in `watch`, which is told the frame rate and the delay."""
    scenario = arena.scenario(arbiter)
    timing = {"rate_hz": arena.rate_hz, "delay_s": arena.delay_frames / arena.rate_hz}
    changes = {"world": Choice(type="watch"), "camera": scenario.camera.model_copy(update=timing)}
    return summarise(scenario.model_copy(update=changes), seed, 0)["miss_share"]


def stated_loss(arena: Arena, arbiter: str, seed: int) -> float:
    """Return the mean of the summed bids, since only a user's behaviour knows what it loses."""
    kinds, frames = paths(arena, seed, 40)
    robot, names = Robot(arena, arbiter, seed), [kind.label for kind in kinds]
    return float(np.mean([sum(robot.step(names, aims).bids.values()) for aims in frames]))


def rows(
    arenas: Mapping[str, Arena], measure: Measure, baselines: list[str], seeds: range
) -> Iterator[list[str]]:
    """Yield each arbiter's mean, and the paired ratio of `lookahead`'s to the best baseline's."""
    ratios = []
    for name, arena in arenas.items():
        ours, *theirs = (
            np.array([measure(arena, arbiter, seed) for seed in seeds])
            for arbiter in ("lookahead", *baselines)
        )
        ratios.append(ratio_of(ours, min(theirs, key=np.mean)))
        yield [name, *(f"{each.mean():.3f}" for each in (ours, *theirs)), f"{ratios[-1]:.2f}"]
    if len(ratios) > 1:
        yield ["**Mean**", *[""] * (len(baselines) + 1), f"{np.mean([r.mean for r in ratios]):.2f}"]


def still_rows(seeds: range) -> Iterator[list[object]]:
    """Yield the error in a still object's direction while the head explores, 100 ms late."""
    late = Arena([Kind(1, counted=False)], rate_hz=30, delay_frames=3, others=[EXPLORE])
    for head_deg_s in (60, 300):
        errors_deg = []
        for seed in seeds:
            robot = Robot(replace(late, head_deg_s=head_deg_s), seed=seed)
            place_rad = np.random.default_rng(seed).uniform(-1, 1, (1, 2)) * (2.0, 0.2)
            errors_deg += [
                degrees(np.hypot(*(place_rad[0] - (track.pan_rad, track.tilt_rad))))
                for _ in range(450)
                for track in robot.step(["person"], place_rad).tracks
            ]
        yield [head_deg_s, *(f"{error:.2f}" for error in np.percentile(errors_deg, [50, 99, 100]))]


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=64)
    seeds, both = range(parser.parse_args().seeds), ["patrol", "most-to-gain"]
    for title, arenas, measure, baselines, played in (
        ("Miss share in watch", IN_WATCH, miss_share_in_watch, both, seeds),
        ("Miss share in the arena", IN_ARENA, miss_share, both, seeds),
        ("Miss share far from training", FAR, miss_share, both[1:], seeds[::2]),
        ("Stated loss with a user's behaviour", WITH_GAUGES, stated_loss, both[1:], seeds[::2]),
    ):
        headings = ["Setting", "lookahead", *baselines, "Ratio"]
        print_table(title, headings, rows(arenas, measure, baselines, played))
    headings = ["Head, °/s", "Median error, °", "99th percentile", "Worst"]
    print_table("A still object", headings, still_rows(seeds[::8]))


if __name__ == "__main__":
    main()
