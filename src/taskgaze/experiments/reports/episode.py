"""The page for one run: the video beside its timeline, then the world's figures and the totals."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from taskgaze.experiments.reports.figures import Drawing, draw
from taskgaze.experiments.reports.page import data_url, render
from taskgaze.experiments.reports.words import figure, heading
from taskgaze.records import Gaze
from taskgaze.worlds import Chart
from taskgaze.worlds.colours import colours_for

_CHART_WIDTH_IN = 12.0


def episode_page(
    *,
    title: str,
    details: str,
    gazes: Sequence[Gaze],
    times_s: Sequence[float],
    totals: Mapping[str, float],
    charts: Sequence[Chart] = (),
    video: Path | None = None,
) -> str:
    """Return the page. Gaze i holds from `times_s[i]` to `times_s[i + 1]` on the video's clock."""
    colours = colours_for(name for gaze in gazes for name in gaze.bids)
    wins = Counter(gaze.winner for gaze in gazes)
    lanes = partial(_draw_timeline, gazes=gazes, times_s=times_s, colours=colours)
    return render(
        "episode.html",
        title=title,
        details=details,
        video_url=video and data_url(video.read_bytes(), "video/mp4"),
        timeline=draw(lanes, 5.4 if video else _CHART_WIDTH_IN, max(3.3, 0.55 * len(colours))),
        looks=[[times_s[i], gaze.winner, gaze.reason] for i, gaze in enumerate(gazes)],
        colours=list(colours.items()),
        shares=[(name, colour, wins[name] / len(gazes)) for name, colour in colours.items()],
        charts=[(chart, _draw_chart(chart, colours)) for chart in charts],
        totals=[(heading(key), figure(value)) for key, value in totals.items()],
    )


def _draw_chart(chart: Chart, colours: Mapping[str, str]) -> Drawing:
    height_in = _CHART_WIDTH_IN / chart.width_per_height
    return draw(lambda axes: chart.draw(axes, colours), _CHART_WIDTH_IN, height_in)


def _draw_timeline(
    axes: Axes, gazes: Sequence[Gaze], times_s: Sequence[float], colours: Mapping[str, str]
) -> None:
    """Draw a lane for each behaviour: its bid, in full colour and underlined while it wins."""
    # Bids span orders of magnitude; their roots keep the small ones visible.
    roots = np.sqrt([[max(gaze.bids.get(name, 0.0), 0.0) for gaze in gazes] for name in colours])
    heights = 0.78 * roots / (roots.max(initial=0.0) or 1.0)
    for lane, (name, colour) in enumerate(colours.items()):
        won = np.array([gaze.winner == name for gaze in gazes])
        for tops, alpha in ((heights[lane], 0.28), (heights[lane] * won, 1), (-0.1 * won, 1)):
            edges = np.append(tops, 0.0) - lane
            axes.fill_between(times_s, edges, -lane, step="post", color=colour, alpha=alpha, lw=0)
        axes.axhline(-lane, color="white", linewidth=1.2)
    axes.set_yticks(0.3 - np.arange(len(colours)), list(colours), fontweight="bold")
    for label, colour in zip(axes.get_yticklabels(), colours.values(), strict=True):
        label.set_color(colour)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.set(xlim=(times_s[0], times_s[-1]), ylim=(0.8 - len(colours), 0.85), xlabel="time (s)")
