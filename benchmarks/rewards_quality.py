"""Inverse learning: known rewards from simulated walks, and people's from theirs."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.tables import print_table
from taskgaze.experiments.rewards.choices import BEHAVIOURS, Choices
from taskgaze.experiments.rewards.fit import fit_rewards
from taskgaze.experiments.rewards.results import errors_table, rewards_table
from taskgaze.experiments.rewards.sources import load_walks
from taskgaze.experiments.rewards.study import study_rewards

SEED, WALKERS, WALKS = 2024, 4, 40


def recovery(arbiter: str) -> Iterator[tuple[float, float]]:
    """Yield, for walkers drawn at random, the worst error of an importance and of a discount."""
    rng = np.random.default_rng(SEED)
    for _ in range(WALKERS):
        importances, discounts = 2 ** rng.uniform(-1.5, 1.5, 3), rng.uniform(0.7, 0.93, 3)
        changes = [f"arbiter={arbiter}"]
        for name, importance, discount in zip(BEHAVIOURS, importances, discounts, strict=True):
            changes += [f"behaviours.{name}.importance={importance}"]
            changes += [f"behaviours.{name}.discount={discount}"]
        trials, rules = load_walks("walk-paper", changes, SEED, WALKS)
        found = fit_rewards(Choices.joined(Choices.of(each.trail, rules) for each in trials))
        ratios = np.array([*found.importances.values()]) / (importances / importances.mean())
        yield abs(ratios - 1).max(), abs([*found.discounts.values()] - discounts).max()


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds vr_walking")
    data = parser.parse_args().data
    rows = []
    for arbiter in ("oracle", "floor", "most-to-gain"):
        importances, discounts = zip(*recovery(arbiter), strict=True)
        each = ", ".join(f"{error:.0%}" for error in importances)
        rows.append((f"`{arbiter}`", each, f"{max(discounts):.2f}"))
    headings = ["Arbiter", "Worst error of an importance, by walker", "Worst error of a discount"]
    print_table("Simulated walkers", headings, rows)
    if data:
        findings = study_rewards(*load_walks(str(data / "vr_walking")))
        print_table("People's rewards", *rewards_table(findings))
        print_table("People's headings", *errors_table(findings))


if __name__ == "__main__":
    main()
