"""The page for a sweep: two plots for each axis of the grid, and the tables behind them."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from taskgaze.experiments.comparison import Comparison
from taskgaze.experiments.intervals import Estimate
from taskgaze.experiments.reports.comparison import draw_estimates, regret_columns
from taskgaze.experiments.reports.figures import Drawing, draw
from taskgaze.experiments.reports.page import render
from taskgaze.experiments.sweep.results import SweepResults

MAX_PLOTTED = 12  # arbiters; the tables hold them all
_MAX_TICKS = 12


def sweep_table(result: Comparison, baseline: str) -> tuple[list[str], list[list[str]]]:
    """Return the headings and rows for one comparison, best arbiter first."""
    names = result.ranking
    leads = ["" if name == baseline else f"{result.lead(name, baseline):+.2f}" for name in names]
    columns = {
        "arbiter": names,
        "return": [f"{result.mean(name):.2f}" for name in names],
        f"lead over {baseline}": leads,
        **regret_columns(result, names),
    }
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


def sweep_page(results: SweepResults, title: str, details: str) -> str:
    """Return the page."""
    sweep, overall = results.sweep, results.overall()
    plotted = overall.ranking[:MAX_PLOTTED]
    leads = {name: overall.lead(name, sweep.baseline) for name in plotted if name != sweep.baseline}
    fill = partial(draw_estimates, leads, f"lead over {sweep.baseline}", True)
    varied = [axis for axis, levels in sweep.file.grid.items() if len(levels) > 1]
    return render(
        "sweep.html",
        title=title,
        details=details,
        baseline=sweep.baseline,
        overall=sweep_table(overall, sweep.baseline),
        leads=leads and draw(fill, 6, 1.2 + 0.35 * len(leads)),
        axes={axis: _plots(results, axis, plotted) for axis in varied},
        points=[
            (point.levels, sweep_table(results.at(index), sweep.baseline))
            for index, point in enumerate(sweep.points if varied else ())
        ],
    )


def _plots(results: SweepResults, axis: str, arbiters: Sequence[str]) -> list[Drawing]:
    baseline, levels = results.sweep.baseline, []
    means: dict[str, list[Estimate]] = {name: [] for name in arbiters}
    leads: dict[str, list[Estimate]] = {name: [] for name in arbiters}
    for level, result in results.along(axis):
        levels.append(level)
        for name in arbiters:
            means[name].append(result.mean(name))
            leads[name].append(result.lead(name, baseline))
    return [
        draw(partial(_draw_lines, axis, levels, quantity, lines), 7, 3.8)
        for quantity, lines in (("return", means), (f"lead over {baseline}", leads))
    ]


def _draw_lines(
    axis: str, levels: Sequence[str], quantity: str, lines: Mapping[str, list[Estimate]], axes: Axes
) -> None:
    places = np.arange(len(levels))
    shifts = 0.02 * (np.arange(len(lines)) - (len(lines) - 1) / 2)  # so that no bar hides another
    handles = []
    for shift, marker, line in zip(shifts, cycle("osD^v<>"), lines.values()):
        means, margins = zip(*((each.mean, each.margin) for each in line), strict=True)
        handles.append(axes.errorbar(places + shift, means, margins, marker=marker, capsize=3))
    every = 1 + (len(levels) - 1) // _MAX_TICKS
    axes.set_xticks(places[::every], levels[::every])
    axes.set(xlabel=axis, ylabel=quantity)
    axes.grid(axis="y", color="#e4e7eb")
    axes.legend(handles, list(lines), loc="upper left", bbox_to_anchor=(1, 1))
