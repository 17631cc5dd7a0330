"""Ballard and Hayhoe's figure 5C: the true step and the recognised one, over time."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from taskgaze.behaviours.kitchen.rules import TICK_S
from taskgaze.tasks.graph import PAUSE
from taskgaze.worlds.protocols import Chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def steps_chart(true: Sequence[str], recognised: Sequence[str]) -> Chart:
    """Draw a lane for each step, in the order in which they were done."""
    lanes = [*dict.fromkeys([PAUSE, *true, *filter(None, recognised)])]
    times_s = TICK_S * np.arange(len(true) + 1)

    def draw(axes: "Axes", _: Mapping[str, str]) -> None:
        for steps, label, colour, width in (
            (true, "true", "#c3cad4", 7.0),
            (recognised, "recognised", "#0b5cad", 1.6),
        ):
            heights = [lanes.index(step) if step else np.nan for step in steps]
            axes.step(
                times_s, [*heights, heights[-1]], where="post", c=colour, lw=width, label=label
            )
        axes.set_yticks(range(len(lanes)), lanes)
        axes.set(xlim=(0, times_s[-1]), ylim=(len(lanes) - 0.5, -0.5), xlabel="time (s)")
        axes.legend(loc="lower left", frameon=False)

    caption = (
        "What the avatar was doing, and what the task model made of its gaze and hands so far. "
        "Anything outside the sandwich is a pause. After Ballard and Hayhoe's figure 5C."
    )
    return Chart("True and recognised steps", caption, draw, over_time=True)
