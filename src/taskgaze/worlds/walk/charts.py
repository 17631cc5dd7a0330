"""The walk's figures for the report: the whole path, and a few steps of it close up."""

from cmath import phase, rect
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from taskgaze.behaviours.walking.rules import STEP_S
from taskgaze.records import Gaze
from taskgaze.worlds.protocols import Chart
from taskgaze.worlds.walk.plan import INK, Canvas, plan_around
from taskgaze.worlds.walk.walker import Walker

_MAP_WIDTH_PX, _MARGIN_M = 2600, 2.2
_PANELS, _PANEL_PX, _PANEL_PX_PER_M, _GAP_PX = 8, (280, 460), 76.0, 10


def walk_charts(walker: Walker, gazes: Sequence[Gaze]) -> list[Chart]:
    """Return both figures; gaze i was decided at the path's pose i."""
    path = np.array([pose.place for pose in walker.path])
    right_rad = phase(path[-1])
    turned = path * rect(1, -right_rad)
    low = complex(turned.real.min() - _MARGIN_M, turned.imag.min() - _MARGIN_M)
    span = complex(turned.real.max() + _MARGIN_M, turned.imag.max() + _MARGIN_M) - low
    px_per_m = _MAP_WIDTH_PX / max(span.real, 2 * span.imag)
    size_px = _MAP_WIDTH_PX, round(span.imag * px_per_m)
    canvas = Canvas.from_above(size_px, (low + span / 2) * rect(1, right_rad), px_per_m, right_rad)
    return [
        Chart(
            "The path, and who had the eye",
            "Each step has its winner's colour. Rings are the 95% ellipses of the walker's "
            "beliefs, one a step: they widen until a look collapses them.",
            partial(_draw_map, walker, gazes, canvas),
            width_per_height=size_px[0] / (size_px[1] + 90),
        ),
        Chart(
            "Uncertainty grows, and a look collapses it",
            "Steps in a row, seen from above, as in Ballard and Hayhoe's figure 3B. Solid shapes "
            "are the truth, and pale ones what the walker believes just after each look.",
            partial(_draw_steps, walker, gazes),
            width_per_height=4.2,
        ),
    ]


def _draw_map(
    walker: Walker, gazes: Sequence[Gaze], canvas: Canvas, axes: Axes, colours: Mapping[str, str]
) -> None:
    canvas.pavement(walker)
    for gaze, pose in zip(gazes, walker.path, strict=False):
        canvas.beliefs(gaze, pose, opacity=0.05, line_px=1)
    canvas.items(walker, 0)
    axes.imshow(canvas.rgb, interpolation="none")
    path_px = canvas.to_pixels(np.array([pose.place for pose in walker.path]))
    axes.plot(*path_px.T, color=INK, linewidth=1)
    for name, colour in colours.items():
        won_px = path_px[1:][[gaze.winner == name for gaze in gazes]]
        axes.plot(*won_px.T, "o", color=colour, ms=5, mec=INK, mew=0.5, label=f"look for {name}")
    picked_px = canvas.to_pixels(walker.street.litter[np.isfinite(walker.picked_at_step)])
    axes.plot(*picked_px.T, "*", color="#ffd21f", ms=11, mec=INK, mew=0.6, label="collected")
    axes.plot(*path_px[walker.collisions].T, "X", color="#d81e1e", ms=8, label="collision")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncol=len(colours) + 2)
    axes.set_axis_off()


def _draw_steps(
    walker: Walker, gazes: Sequence[Gaze], axes: Axes, colours: Mapping[str, str]
) -> None:
    # The stretch with the most changes of winner among the most objects shows the most.
    interest = [
        len(now.tracks) * (now.winner != then.winner)
        for then, now in zip([gazes[0], *gazes], gazes, strict=False)
    ]
    count = min(_PANELS, len(gazes))
    first = int(np.convolve(interest, np.ones(count), "valid").argmax())
    for panel, step in enumerate(range(first, first + count)):
        left_px, (width_px, height_px) = panel * (_PANEL_PX[0] + _GAP_PX), _PANEL_PX
        plan = plan_around(walker, step, gazes[step], _PANEL_PX, _PANEL_PX_PER_M, np.pi / 2)
        axes.imshow(plan, extent=(left_px, left_px + width_px, 0, height_px), interpolation="none")
        looked = gazes[step - 1].winner if step else ""
        title = f"{step * STEP_S:.1f} s: {looked or 'start'}"
        ink = colours.get(looked, INK)
        axes.text(
            left_px + width_px / 2, height_px + 12, title, color=ink, ha="center", weight="bold"
        )
    axes.set(xlim=(0, _PANELS * (_PANEL_PX[0] + _GAP_PX)), ylim=(0, _PANEL_PX[1] + 40))
    axes.set_axis_off()
