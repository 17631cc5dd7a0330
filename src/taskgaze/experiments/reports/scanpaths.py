"""The report of `taskgaze score --scanpaths`: the figures, then models' paths beside people's."""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np
from matplotlib.axes import Axes

from taskgaze.arrays import Array, Image
from taskgaze.experiments.fixations.stimuli import Stimulus
from taskgaze.experiments.intervals import mean_of
from taskgaze.experiments.reports.figures import draw
from taskgaze.experiments.reports.page import render
from taskgaze.experiments.reports.scores import MOST_SHOWN, caption_of, jpeg_url
from taskgaze.experiments.scanpaths.metrics import SACCADES
from taskgaze.experiments.scanpaths.scoring import FLOORS, METRICS, PEOPLE, PathScores, Result
from taskgaze.priority import Fixation, read_image
from taskgaze.priority.grids import grid_of, resize, to_pixels
from taskgaze.priority.overlay import draw_scanpath

_PANEL_PIXELS = 480 * 330
_MOST_PEOPLE = 15
_PEOPLE_INK, _TARGET_INK = (70, 235, 255), (255, 60, 200)


def paths_table(scores: PathScores, intervals: bool = False) -> tuple[list[str], list[list[str]]]:
    """Return the headings and the rows; a figure that the data cannot give is a dash."""

    def cell(name: str, metric: str) -> str:
        if intervals and len(values := scores.values(name, metric)) > 1:
            return f"{mean_of(values):.2f}"
        return "–" if (mean := scores.mean(name, metric)) is None else f"{mean:.{3 - intervals}f}"

    rows = [[name, *(cell(name, metric) for metric in METRICS)] for name in scores.results]
    return ["Searcher", *METRICS.values()], rows


def paths_page(scores: PathScores, title: str, details: str) -> str:
    """Return the whole page."""
    shown = np.unique(np.linspace(0, len(scores.stimuli) - 1, MOST_SHOWN).round().astype(int))
    has_targets = scores.curve(PEOPLE) is not None
    return render(
        "scanpaths.html",
        title=title,
        details=details,
        table=paths_table(scores, intervals=True),
        curves=draw(partial(_draw_curves, scores), 9, 3.8).svg if has_targets else None,
        examples=[_example(scores, index) for index in shown.tolist()],
    )


def _draw_curves(scores: PathScores, axes: Axes) -> None:
    styles = dict(zip((PEOPLE, *FLOORS), ("k-", "k--", "k:"), strict=True))
    for name in scores.results:
        curve = np.append(0.0, np.asarray(scores.curve(name)))
        axes.plot(curve, styles.get(name, ".-"), label=name, lw=3 if name == PEOPLE else 1.3)
    axes.set(xlabel="saccades", ylabel="target fixated", xlim=(0, SACCADES), ylim=(0, 1.02))
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1))


def _example(scores: PathScores, index: int) -> dict[str, object]:
    stimulus = scores.stimuli[index]
    small = resize(read_image(stimulus.image), grid_of(stimulus.shape, _PANEL_PIXELS)).copy()
    if box_px := stimulus.target_box_px:
        corners_px = np.array([box_px[:2], np.add(box_px[:2], box_px[2:])])
        first, last = _on(small, stimulus, corners_px).round().astype(int).tolist()
        cv2.rectangle(small, first, last, _TARGET_INK, 2)
    panels = []
    for name, results in scores.results.items():
        paths = [_on(small, stimulus, each[:, :2]) for each in results[index].paths]
        if name == PEOPLE:
            panels.append((jpeg_url(_with_people(small, paths)), _label(name, results[index])))
        elif name not in FLOORS:
            picture = draw_scanpath(small, [Fixation(x, y, 0.0) for x, y in paths[0].tolist()])
            panels.append((jpeg_url(picture), _label(name, results[index])))
    return {"name": caption_of(stimulus), "panels": panels}


def _on(small: Image, stimulus: Stimulus, points_px: Array) -> Array:
    return to_pixels(points_px, stimulus.shape, small.shape)


def _with_people(rgb: Image, paths_px: Sequence[Array]) -> Image:
    picture = rgb.copy()
    lines = [each.round().astype(np.int32) for each in paths_px[:_MOST_PEOPLE]]
    cv2.polylines(picture, lines, False, _PEOPLE_INK, 1, cv2.LINE_AA)
    for point in np.concatenate(lines).tolist():
        cv2.circle(picture, point, 4, (0, 0, 0), cv2.FILLED, cv2.LINE_AA)
        cv2.circle(picture, point, 3, _PEOPLE_INK, cv2.FILLED, cv2.LINE_AA)
    return picture


def _label(name: str, result: Result) -> str:
    named = (m for m in ("tfp_auc", "sequence_score") if m in result.figures)
    return ", ".join([name, *(f"{METRICS[m]} {result.figures[m]:.2f}" for m in named)])
