"""Finds the cycle of looks that the `schedule` arbiter follows on the walk."""

import argparse
from itertools import product

from benchmarks.tables import print_table
from taskgaze.experiments.comparison import summarise
from taskgaze.experiments.intervals import mean_of
from taskgaze.scenario import load_scenario
from taskgaze.worlds.walk.world import LABELS

SEED = 9000  # no reported figure uses it
ROUNDS = 3
LOOKS = [*product([1], range(1, 5), range(1, 5)), (2, 1, 1), (2, 2, 1), (2, 1, 2), (2, 3, 3)]


def spread_evenly(looks: tuple[int, ...]) -> tuple[str, ...]:
    """Return the cycle that gives each behaviour that many looks, as far apart as may be."""
    due = [
        ((look + (index + 0.5) / len(LABELS)) / count, name)
        for index, (name, count) in enumerate(zip(LABELS, looks, strict=True))
        for look in range(count)
    ]
    return tuple(name for _, name in sorted(due))


def main() -> None:
    """Play every cycle on the same worlds; keep the better half, double the worlds, and repeat."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=64, help="in the first round")
    episodes = parser.parse_args().episodes
    returns: dict[tuple[str, ...], list[float]] = {spread_evenly(looks): [] for looks in LOOKS}
    for _ in range(ROUNDS):
        for cycle, played in returns.items():
            order = f"arbiter={{type: schedule, order: [{', '.join(cycle)}]}}"
            scenario = load_scenario("walk-paper", [order])
            played += [summarise(scenario, SEED, n)["return"] for n in range(len(played), episodes)]
        ranked = sorted(returns, key=lambda cycle: -sum(returns[cycle]))
        gaps = {
            cycle: mean_of([a - b for a, b in zip(returns[ranked[0]], returns[cycle], strict=True)])
            for cycle in ranked
        }
        rows = [(", ".join(cycle), f"{gap:.2f}") for cycle, gap in gaps.items()]
        print_table(f"{episodes} episodes", ["Cycle", "Behind the best"], rows)
        returns = {cycle: returns[cycle] for cycle in ranked[: len(ranked) // 2]}
        episodes *= 2


if __name__ == "__main__":
    main()
