"""The arguments that describe a set of fixations, which `score` and `train` share."""

import re
from enum import Enum
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from taskgaze.errors import InputError

if TYPE_CHECKING:
    from taskgaze.experiments.fixations.stimuli import Stimulus
    from taskgaze.experiments.fixations.tracker_csv import Layout


class Part(str, Enum):
    """Which images of a set to use."""

    ALL = "all"
    FIT = "fit"
    HELD_OUT = "held-out"


Data = Annotated[
    Path,
    Argument(
        metavar="DATA",
        help="A CSV file with the columns image, observer, x and y (EyeLink's and Tobii's names "
        "work too), or the folder of OSIE, Interiors or COCO-Search18.",
    ),
]
Category = Annotated[
    str | None, Option("--target", metavar="TEXT", help="What the observers were looking for.")
]
Images = Annotated[
    Path | None, Option(metavar="DIR", help="Where the CSV's images are; by default, beside it.")
]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="KEY=HEADING", help="Name one of the CSV's columns, as in x=GazeX."),
]
Screen = Annotated[
    str | None,
    Option(
        metavar="WxH", help="Positions are on a screen of this size, with images in its middle."
    ),
]
FillsScreen = Annotated[
    bool, Option("--fills-screen", help="Each image was scaled to fit that screen.")
]
DegreePx = Annotated[
    float | None,
    Option(min=0.5, help="Pixels a degree; by default 1/30 of the image's longer side."),
]
SkipFirst = Annotated[
    bool, Option("--skip-first", help="Leave out each trial's first fixation, as on a cross.")
]


def layout_of(
    images: Path | None,
    columns: list[str] | None,
    screen: str | None,
    fills_screen: bool,
    degree_px: float | None,
    skip_first: bool,
) -> "Layout":
    """Check the arguments that describe a CSV file."""
    from taskgaze.experiments.fixations.tracker_csv import Layout

    size = re.fullmatch(r"\s*([1-9]\d{0,4})\s*[xX×]\s*([1-9]\d{0,4})\s*", screen or "")
    if (screen or fills_screen) and not size:
        raise InputError("--screen: give the screen's size in pixels, such as 1920x1080.")
    if degree_px and not isfinite(degree_px):
        raise InputError("--degree-px: give a number such as 35.")
    headings = {key: heading for key, _, heading in (c.partition("=") for c in columns or ())}
    if not all(headings.values()):
        raise InputError("--column: write it as KEY=HEADING, such as x=GazeX.")
    shape = (int(size[2]), int(size[1])) if size else None
    return Layout(images, headings, shape, fills_screen, degree_px, int(skip_first))


def read_part(data: Path, layout: "Layout", target: str | None, part: Part) -> list["Stimulus"]:
    """Read a set, and return one part of it."""
    from taskgaze.experiments.fixations.sources import read_stimuli
    from taskgaze.experiments.fixations.stimuli import FOLDS, split

    if data.is_dir() and layout != type(layout)():
        raise InputError(f"{data} is a folder, and the options that describe a CSV do not apply.")
    stimuli = read_stimuli(data, layout, target)
    fit, held_out = split(stimuli)
    if part is Part.HELD_OUT and not held_out:
        raise InputError(f"{data}: has fewer than {FOLDS} images to split; add --split all.")
    return {Part.ALL: stimuli, Part.FIT: fit, Part.HELD_OUT: held_out}[part]
