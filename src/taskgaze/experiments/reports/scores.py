"""The report of `taskgaze score`: the figures, then maps beside people's fixations."""

from collections.abc import Mapping, Sequence
from io import BytesIO

import cv2
import numpy as np
import PIL.Image

from taskgaze.arrays import Array, Image
from taskgaze.experiments.fixations.scoring import METRICS, PEOPLE, Scores
from taskgaze.experiments.fixations.stimuli import Stimulus
from taskgaze.experiments.intervals import mean_of
from taskgaze.experiments.reports.page import data_url, render
from taskgaze.priority.grids import Map, grid_of, resize
from taskgaze.priority.overlay import overlay

MOST_SHOWN = 24

_PANEL_PIXELS = 360 * 270
_MOST_DOTS = 150


class Gallery:
    """Keeps small pictures of an even sample of the stimuli, as they are scored."""

    def __init__(self, count: int) -> None:
        self._wanted = set(np.linspace(0, count - 1, MOST_SHOWN).round().astype(int).tolist())
        self._seen = 0
        self.panels: dict[int, dict[str, str]] = {}

    def add(self, stimulus: Stimulus, rgb: Image, maps: Mapping[str, Map]) -> None:
        """Take the next stimulus, with each model's map of it."""
        if self._seen in self._wanted:
            small = resize(rgb, grid := grid_of(rgb.shape, _PANEL_PIXELS))
            people = stimulus.fixation_map(stimulus.places, grid).astype(np.float32)
            pictures = {
                "": _dotted(small, stimulus.places),
                PEOPLE: overlay(small, people),
                **{name: _dotted(overlay(small, m), stimulus.places) for name, m in maps.items()},
            }
            self.panels[self._seen] = {name: jpeg_url(each) for name, each in pictures.items()}
        self._seen += 1


def scores_table(scores: Scores, intervals: bool = False) -> tuple[list[str], list[list[str]]]:
    """Return the headings and the rows; a figure that the data cannot give is a dash."""

    def cell(name: str, metric: str) -> str:
        values = scores.values(name, metric)
        if intervals and len(values) > 1:
            return f"{mean_of(values):.3f}"
        return f"{np.mean(values):.3f}" if values else "–"

    rows = [[name, *(cell(name, metric) for metric in METRICS)] for name in scores.figures]
    return ["Map", *METRICS.values()], rows


def scores_page(scores: Scores, gallery: Gallery, title: str, details: str) -> str:
    """Return the whole page."""
    examples = [
        {
            "name": caption_of(scores.stimuli[index]),
            "panels": [(url, _label(scores, name, index)) for name, url in panels.items()],
        }
        for index, panels in gallery.panels.items()
    ]
    table = scores_table(scores, intervals=True)
    return render("scores.html", title=title, details=details, table=table, examples=examples)


def caption_of(stimulus: Stimulus) -> str:
    """Name the image, and what was sought in it."""
    target = stimulus.text or (stimulus.template and stimulus.template.name)
    return stimulus.image.name + (f", looking for {target}" if target else "")


def _label(scores: Scores, name: str, index: int) -> str:
    if not name:
        return f"{len(scores.stimuli[index].places):,} fixations"
    figures = scores.figures[name][index]
    return f"{name}: AUC {figures['auc_judd']:.3f}, NSS {figures['nss']:.2f}" if figures else name


def _dotted(rgb: Image, places: Array) -> Image:
    picture = rgb.copy()
    shown: Sequence[list[int]] = (places * rgb.shape[1::-1]).astype(int).tolist()
    for point in shown[:: -(-len(shown) // _MOST_DOTS)]:
        cv2.circle(picture, point, 3, (0, 0, 0), cv2.FILLED, cv2.LINE_AA)
        cv2.circle(picture, point, 2, (70, 235, 255), cv2.FILLED, cv2.LINE_AA)
    return picture


def jpeg_url(rgb: Image) -> str:
    """Return a URL that holds the picture."""
    PIL.Image.fromarray(rgb).save(content := BytesIO(), "JPEG", quality=85)
    return data_url(content.getvalue(), "image/jpeg")
