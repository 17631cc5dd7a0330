"""Matplotlib figures as SVG that sits inside a page."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from io import StringIO
from typing import Any

import matplotlib as mpl
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_STYLE: Any = {
    "axes.edgecolor": "#9aa1ab",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "taskgaze",  # the same run gives the same page
    "text.parse_math": False,  # names may hold dollar signs
    "xtick.color": "#555c66",
    "ytick.color": "#555c66",
}


@dataclass(frozen=True)
class Drawing:
    """A figure, and where its x axis starts and ends, as shares of its width and as values."""

    svg: Markup
    x_shares: tuple[float, float]
    x_limits: tuple[float, float]


def draw(fill: Callable[[Axes], None], width_in: float, height_in: float) -> Drawing:
    """Make one set of axes in the reports' style, and have `fill` draw on them."""
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser's fonts draw the text
        figure = Figure(figsize=(width_in, height_in), layout="constrained")
        fill(axes := figure.add_subplot())
        text = StringIO()
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", transparent=True, metadata=no_metadata)
    svg, box = text.getvalue(), axes.get_position()
    return Drawing(Markup(svg[svg.index("<svg") :]), (box.x0, box.x1), axes.get_xlim())
