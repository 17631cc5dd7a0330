"""Reading a table of fixations: a plain one, or as EyeLink's and Tobii's programs export it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path, PureWindowsPath

import numpy as np

from taskgaze.arrays import Array
from taskgaze.errors import InputError, suggest
from taskgaze.experiments.fixations.stimuli import Stimulus, Trial
from taskgaze.priority.grids import Shape
from taskgaze.priority.images import image_shape
from taskgaze.tables import MAX_TITLE_LINES, SEPARATORS, Table, read_table

_BOX = ("target_left", "target_top", "target_width", "target_height")
COLUMNS = {  # what each column may be called, in order of preference
    "image": ("image", "stimulus", "image_name", "presented_media_name", "picture", "filename"),
    "x": ("x_px", "current_fix_x", "fixation_point_x", "fixation_x", "fix_x", "x"),
    "y": ("y_px", "current_fix_y", "fixation_point_y", "fixation_y", "fix_y", "y"),
    "observer": (
        *("observer", "subject", "participant", "subject_id", "participant_id"),
        *("participant_name", "recording_session_label"),
    ),
    "trial": ("trial", "trial_index"),
    "duration_s": ("duration_s",),
    "duration_ms": ("duration_ms", "current_fix_duration", "gaze_event_duration"),
    "target": ("target",),
    "template": ("template",),
    **{key: (key, f"{key}_px") for key in _BOX},
}
_REQUIRED = ("image", "x", "y")
_ASSUMED_WIDTH_DEG = 30.0
_MOST_OFF_IMAGE = 0.25


@dataclass(frozen=True)
class Layout:
    """What a table does not say about itself.

    Attributes:
        images: The folder of the images; by default the table's own.
        columns: The headings of columns that have none of the usual names, by key of `COLUMNS`.
        screen: The screen's height and width, if positions are on it and images in its middle.
        fills_screen: Each image was scaled to fit the screen.
        degree_px: A degree, in the table's pixels; by default 1/30 of an image's longer side.
        skip: How many fixations at the start of each trial to leave out.
    """

    images: Path | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    screen: Shape | None = None
    fills_screen: bool = False
    degree_px: float | None = None
    skip: int = 0


def read_fixation_table(file: Path, layout: Layout) -> list[Stimulus]:
    """Read one row for each fixation, or for each sample of one, in order of time."""
    headings = _headings(file, layout.columns)
    table = read_table(file, list(headings.values()))
    # Exports leave the position empty, or write a full stop, in saccades and blinks.
    cells = [["" if cell.strip() == "." else cell for cell in row] for row in table.rows]
    table = replace(table, rows=cells)
    points = np.column_stack([table.numbers(headings[axis], allow_missing=True) for axis in "xy"])
    durations_s = np.full(len(points), np.nan)
    for key, per_second in (("duration_ms", 1000), ("duration_s", 1)):
        if key in headings:
            durations_s = table.numbers(headings[key], allow_missing=True) / per_second

    if missing := [key for key in _BOX if key not in headings and set(_BOX) & set(headings)]:
        raise InputError(f"{file}: the target's box also needs the column {missing[0]}.")
    boxes = np.full((len(points), 4), np.nan)
    if _BOX[0] in headings:
        boxes = np.column_stack([table.numbers(headings[key], allow_missing=True) for key in _BOX])

    keys = ("image", "target", "template", "observer", "trial")
    labels = [table.text(headings[k]) if k in headings else [""] * len(points) for k in keys]
    grouped: dict[tuple[str, ...], dict[tuple[str, ...], list[int]]] = {}
    for row in np.flatnonzero(np.isfinite(points).all(axis=1)).tolist():
        label = tuple(column[row] for column in labels)
        rows = grouped.setdefault(label[:3], {}).setdefault(label[3:], [])
        if not (rows and "observer" in headings and (points[row] == points[rows[-1]]).all()):
            rows.append(row)
    stimuli = [
        _stimulus(table, layout, shown, trials, points, durations_s, boxes)
        for shown, trials in sorted(grouped.items())
        if shown[0]
    ]
    _require_on_images(file, stimuli, points)
    return stimuli


def _headings(file: Path, given: Mapping[str, str]) -> dict[str, str]:
    for key in given:
        if key not in COLUMNS:
            raise InputError(f"--column: unknown column '{key}'. {suggest(key, COLUMNS)}")
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        top = "".join(islice(stream, MAX_TITLE_LINES + 1))
    cells = [cell.strip(' "') for cell in re.split(f"[{SEPARATORS}\n]", top)]
    # Tobii adds the unit, as in "Fixation point X [DACS px]".
    present = {re.sub(r" \[(dacs px|ms)\]$", "", c.casefold()).replace(" ", "_"): c for c in cells}
    found = {
        key: next((present[name] for name in names if name in present), key * (key in _REQUIRED))
        for key, names in COLUMNS.items()
    }
    return {key: heading for key, heading in {**found, **given}.items() if heading}


def _stimulus(
    table: Table,
    layout: Layout,
    shown: tuple[str, ...],
    trials: Mapping[tuple[str, ...], list[int]],
    points: Array,
    durations_s: Array,
    boxes: Array,
) -> Stimulus:
    (name, text, template), folder = shown, layout.images or table.file.parent
    where = table.where(next(iter(trials.values()))[0])
    image = _find_image(folder, name, where)
    shape, corner, scale = image_shape(image), np.zeros(2), 1.0
    if layout.screen:
        scale = float(np.divide(layout.screen, shape).min()) if layout.fills_screen else 1.0
        corner = (np.array(layout.screen) - scale * np.array(shape))[::-1] / 2
    box = boxes[next(iter(trials.values()))[0]]
    left, top, width, height = ((box - (*corner, 0, 0)) / scale).tolist()
    return Stimulus(
        image,
        shape,
        layout.degree_px / scale if layout.degree_px else max(shape) / _ASSUMED_WIDTH_DEG,
        [
            Trial(observer, (points[rows] + 0.5 - corner) / scale - 0.5, durations_s[rows])
            for (observer, _), rows in trials.items()
        ],
        text or None,
        _find_image(folder, template, where) if template else None,
        (left, top, width, height) if np.isfinite(box).all() else None,
        skip=layout.skip,
    )


def _find_image(folder: Path, name: str, where: str) -> Path:
    bare = PureWindowsPath(name).name  # the tracker's own computer may be in the path
    names = [name, bare, *(bare + suffix for suffix in (".jpg", ".jpeg", ".png", ".bmp"))]
    if found := next((folder / each for each in names if (folder / each).is_file()), None):
        return found
    raise InputError(f"{where}{folder} has no image '{name}'; give its folder as --images.")


def _require_on_images(file: Path, stimuli: list[Stimulus], points: Array) -> None:
    chosen = sum(len(trial.points_px[each.skip :]) for each in stimuli for trial in each.trials)
    if not chosen:
        raise InputError(f"{file}: has no fixations with an image and a position.")
    if np.nanpercentile(np.abs(points), 95) <= 1.5:
        raise InputError(f"{file}: the positions run from 0 to 1; give them in pixels.")
    off_share = 1 - sum(len(each.places) for each in stimuli) / chosen
    if off_share > _MOST_OFF_IMAGE:
        raise InputError(
            f"{file}: {off_share:.0%} of the fixations are off their images. Give pixels from the "
            "image's top left corner or, if they are the screen's, add --screen WIDTHxHEIGHT."
        )
