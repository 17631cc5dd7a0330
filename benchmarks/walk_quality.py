"""Every arbiter on the walks: the published comparison, and what `lookahead` gains over it."""

import argparse
from collections.abc import Mapping, Sequence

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
PAIR = "lookahead", "most-to-gain"
PUBLISHED = "most-to-gain", "round-robin", "random"
RIVALS = "lookahead", "floor", "schedule", "uncertainty", "fixed-priority"


def play(name: str, changes: Sequence[str], arbiters: Sequence[str], episodes: int) -> Comparison:
    """Play the arbiters and the oracle on every core."""
    return compare(load_scenario(name, changes), ["oracle", *arbiters], episodes, SEED, jobs=0)


def print_published(episodes: int) -> None:
    """Print the papers' comparison, and the share of round robin's regret that is removed."""
    rows = []
    for setting, changes in NOISES.items():
        result = play("walk-paper", changes, PUBLISHED, episodes)
        oracle, gain, turns = map(result.values, ("oracle", "most-to-gain", "round-robin"))
        regrets = (f"{result.regret(name):.2f}" for name in PUBLISHED)
        closed = ratio_of(gain - turns, oracle - turns)
        rows.append([setting, f"{oracle.mean():.1f}", *regrets, f"{closed:.0%}"])
    headings = ["Setting", "Oracle's return", *PUBLISHED, "Gap closed"]
    print_table(f"As published, {episodes:,} episodes each", headings, rows)


def print_ratios(name: str, settings: Mapping[str, Sequence[str]], episodes: int) -> None:
    """Print lookahead's regret beside most-to-gain's."""
    rows = []
    for setting, changes in settings.items():
        result = play(name, changes, PAIR, episodes)
        ratio = result.regret_ratio("lookahead")
        regrets = (f"{result.regret(each):.2f}" for each in PAIR)
        rows.append([setting, *regrets, f"{ratio:.2f}" if ratio else ""])
    print_table(f"{name}, {episodes:,} episodes each", ["Setting", *PAIR, "Ratio"], rows)


def print_rivals(episodes: int) -> None:
    """Print every arbiter's regret at the default noise, against the oracle and the floor."""
    result = play("walk-paper", (), [*PUBLISHED, *RIVALS], episodes)
    rows = (
        [name, *(f"{result.regret(name, each):.2f}" for each in result.references)]
        for name in result.ranking[1:]
    )
    print_table(f"All arbiters, {episodes:,} episodes", ["Arbiter", "Oracle", "Floor"], rows)


def main() -> None:
    """Print the tables that are asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--published", type=int, default=2000, help="episodes; 0 leaves it out")
    parser.add_argument("--noises", type=int, default=6000)
    parser.add_argument("--others", type=int, default=500)
    parser.add_argument("--pixels", type=int, default=500)
    parser.add_argument("--rivals", type=int, default=300)
    episodes = parser.parse_args()
    if episodes.published:
        print_published(episodes.published)
    for name, settings, count in (
        ("walk-paper", NOISES, episodes.noises),
        ("walk-paper", OTHERS, episodes.others),
        ("walk", {"from pixels": ()}, episodes.pixels),
    ):
        if count:
            print_ratios(name, settings, count)
    if episodes.rivals:
        print_rivals(episodes.rivals)


if __name__ == "__main__":
    main()
