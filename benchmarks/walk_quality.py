"""Every arbiter on the walks: the published comparison, and what `lookahead` gains over it."""

import argparse
from collections.abc import Iterator, Mapping, Sequence

from benchmarks.tables import print_table
from taskgaze.experiments.comparison import Comparison, compare
from taskgaze.experiments.intervals import ratio_of
from taskgaze.scenario import load_scenario

SEED = 2027  # used for no training and no design
LOW = "world.heading_noise_rad=0.03", "world.position_noise_m=0.03"
HIGH = "world.heading_noise_rad=0.15", "world.position_noise_m=0.1"
NOISES = {"low noise": LOW, "default": (), "high noise": HIGH}
OTHERS = {
    "33% blocked": ("world.blocked_share=0.33",),
    "66% blocked": ("world.blocked_share=0.66",),
    "1 item a metre": ("world.items_per_m=1",),
}
MAIN = "lookahead", "most-to-gain", "round-robin", "random"
RIVALS = "floor", "schedule", "uncertainty", "fixed-priority"


def play(name: str, changes: Sequence[str], arbiters: Sequence[str], episodes: int) -> Comparison:
    """Play the arbiters and the oracle on every core."""
    return compare(load_scenario(name, changes), ["oracle", *arbiters], episodes, SEED, jobs=0)


def main_rows(results: Mapping[str, Comparison]) -> Iterator[list[str]]:
    """Yield each setting's regrets, the gap that most-to-gain closes, and lookahead's ratio."""
    for setting, result in results.items():
        oracle, gain, turns = map(result.values, ("oracle", "most-to-gain", "round-robin"))
        ratio = result.regret_ratio("lookahead")
        yield [
            setting,
            f"{oracle.mean():.1f}",
            *(f"{result.regret(name):.2f}" if name in result.summaries else "" for name in MAIN),
            f"{ratio_of(gain - turns, oracle - turns):.0%}",
            f"{ratio:.2f}" if ratio else "",
        ]


def print_main(title: str, results: Mapping[str, Comparison]) -> None:
    """Print the main arbiters' regrets."""
    headings = ["Setting", "Oracle's return", *MAIN, "Gap closed", "lookahead ÷ most-to-gain"]
    print_table(title, headings, main_rows(results))


def print_rivals(episodes: int) -> None:
    """Print every arbiter's regret at the default noise, against the oracle and the floor."""
    result = play("walk-paper", (), [*MAIN, *RIVALS], episodes)
    rows = (
        [name, *(f"{result.regret(name, each):.2f}" for each in result.references)]
        for name in result.ranking[1:]
    )
    print_table(f"All arbiters, {episodes:,} episodes", ["Arbiter", "Oracle", "Floor"], rows)


def main() -> None:
    """Print the tables that are asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--noises", type=int, default=2000, help="episodes; 0 leaves it out")
    parser.add_argument("--others", type=int, default=400)
    parser.add_argument("--rivals", type=int, default=300)
    parser.add_argument("--pixels", type=int, default=160)
    episodes = parser.parse_args()
    for settings, count in ((NOISES, episodes.noises), (OTHERS, episodes.others)):
        if count:
            results = {k: play("walk-paper", each, MAIN, count) for k, each in settings.items()}
            print_main(f"walk-paper, {count:,} episodes each", results)
    if episodes.rivals:
        print_rivals(episodes.rivals)
    if count := episodes.pixels:
        print_main(f"walk, {count:,} episodes", {"from pixels": play("walk", (), MAIN[:-1], count)})


if __name__ == "__main__":
    main()
