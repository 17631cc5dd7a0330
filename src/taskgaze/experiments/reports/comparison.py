"""The page for a comparison: Ballard and Hayhoe's figure 3C, and the table behind it."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise

from matplotlib.axes import Axes

from taskgaze.experiments.comparison import BASELINE, Comparison
from taskgaze.experiments.intervals import Estimate, ratio_of
from taskgaze.experiments.reports.figures import draw
from taskgaze.experiments.reports.page import render
from taskgaze.experiments.reports.words import figure, heading


def comparison_table(result: Comparison) -> tuple[list[str], list[list[str]]]:
    """Return the headings and rows, best arbiter first."""
    leads = {one: f"{result.lead(one, below):+.2f}" for one, below in pairwise(result.ranking)}
    counted = result.counted
    rows = [
        [
            arbiter,
            f"{result.mean(arbiter):.2f}",
            leads.get(arbiter, ""),
            *(figure(result.mean(arbiter, key).mean) for key in counted),
        ]
        for arbiter in result.ranking
    ]
    return ["arbiter", "return", "lead over the next", *map(heading, counted)], rows


def regret_table(result: Comparison) -> tuple[list[str], list[list[str]]]:
    """Return the headings and rows of regret; no rows unless the oracle or the floor played."""
    arbiters = [name for name in result.ranking if name not in result.references[:1]]
    columns = regret_columns(result, arbiters)
    rows = zip(arbiters, *columns.values(), strict=True) if columns else ()
    return ["arbiter", *columns], [list(row) for row in rows]


def regret_columns(result: Comparison, arbiters: Sequence[str]) -> dict[str, list[str]]:
    """Return, by heading, the arbiters' regrets against each reference that played."""
    columns = {}
    for place, reference in enumerate(result.references):
        above = result.references[: place + 1]
        columns[f"regret against {reference}"] = [
            "" if name in above else f"{result.regret(name, reference):.2f}" for name in arbiters
        ]
        if result.regret_ratio(BASELINE, reference):
            columns[f"over {BASELINE}'s, against {reference}"] = [
                "" if name in (*above, BASELINE) else f"{result.regret_ratio(name, reference):.2f}"
                for name in arbiters
            ]
    return columns


def comparison_page(result: Comparison, title: str, details: str) -> str:
    """Return the page."""
    ranking = result.ranking
    per_step = {a: ratio_of(result.values(a), result.values(a, "steps")) for a in ranking}
    leads = {f"{one}\nover {below}": result.lead(one, below) for one, below in pairwise(ranking)}
    headings, rows = comparison_table(result)
    height_in = 1.2 + 0.5 * len(ranking)
    return render(
        "comparison.html",
        title=title,
        details=details,
        means=draw(partial(draw_estimates, per_step, "mean reward a step", False), 6, height_in),
        leads=leads and draw(partial(draw_estimates, leads, "return", True), 6, height_in),
        headings=headings,
        rows=rows,
        regret=regret_table(result),
    )


def draw_estimates(
    estimates: Mapping[str, Estimate], quantity: str, from_zero: bool, axes: Axes
) -> None:
    """Draw a dot and an interval for each name, from the top down."""
    means, margins = zip(*((each.mean, each.margin) for each in estimates.values()), strict=True)
    rows = range(len(estimates))
    axes.errorbar(means, rows, xerr=margins, fmt="o", color="#1f6fe0", capsize=4, markersize=7)
    axes.set_yticks(rows, list(estimates))
    axes.set(xlabel=quantity, ylim=(len(rows) - 0.5, -0.5))
    axes.grid(axis="x", color="#e4e7eb")
    if from_zero:
        axes.axvline(0, color="#555c66", linewidth=1)
