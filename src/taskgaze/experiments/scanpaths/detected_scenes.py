"""COCO-Search18's trials with a detector's boxes in place of its images."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from taskgaze.errors import InputError
from taskgaze.experiments.fixations.stimuli import Stimulus, Trial
from taskgaze.search.deep.irl.policy import Things

SCREEN = (1050, 1680)
_DEGREE_PX = SCREEN[1] / 54
_DETECTIONS = "yolov3_detections"
_DARKNET_NAMES = {"tvmonitor": "tv", "pottedplant": "potted plant", "diningtable": "dining table"}


@dataclass(frozen=True)
class DetectedScene:
    """A stimulus, whose image need not exist, and what was found in it."""

    stimulus: Stimulus
    things: Things


def read_detected_scenes(folder: Path, part: str) -> list[DetectedScene]:
    """Read the authors' `train` or `validation` part, keeping the images that have detections."""
    file = next(iter(sorted(folder.glob(f"coco_search18_fixations_TP_{part}*.json"))), None)
    if file is None or not (folder / _DETECTIONS).is_dir():
        raise InputError(
            f"{folder}: needs COCO-Search18's {part} fixations, and {_DETECTIONS}/TARGET.csv."
        )
    found = read_detections(folder)
    trials: dict[tuple[str, str, tuple[float, float, float, float]], list[Trial]] = {}
    try:
        for row in json.loads(file.read_bytes()):
            points_px, durations_s = np.column_stack([row["X"], row["Y"]]), np.divide(row["T"], 1e3)
            trials.setdefault((row["name"], row["task"], tuple(row["bbox"])), []).append(
                Trial(str(row["subject"]), points_px.astype(float), durations_s)
            )
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{file}: not as its authors publish it ({error}).") from error
    return [
        DetectedScene(Stimulus(Path(name), SCREEN, _DEGREE_PX, own, task, None, box), found[name])
        for (name, task, box), own in trials.items()
        if name in found
    ]


def read_detections(folder: Path) -> dict[str, Things]:
    """Read rows of `name,"[[label, percent, right, left, bottom, top], …]"`, by image."""
    files = sorted((folder / _DETECTIONS).glob("*.csv"))
    return {name: things for file in files for name, things in _read_rows(file).items()}


def _read_rows(file: Path) -> dict[str, Things]:
    try:
        with file.open(encoding="utf-8-sig", newline="") as stream:
            rows = filter(None, csv.reader(stream))
            return {name: _things(json.loads(listed.replace("'", '"'))) for name, listed in rows}
    except (csv.Error, IndexError, TypeError, ValueError) as error:
        raise InputError(
            f"{file}: each row must be an image's name and then "
            '"[[label, percent, right, left, bottom, top], …]".'
        ) from error


def _things(rows: list[list[str]]) -> Things:
    numbers = np.array([row[1:] for row in rows], float).reshape(len(rows), 5)
    last, first = numbers[:, [1, 3]] / SCREEN[::-1], numbers[:, [2, 4]] / SCREEN[::-1]
    labels = [_DARKNET_NAMES.get(row[0], row[0]) for row in rows]
    return Things(labels, numbers[:, 0] / 100, (first + last) / 2, last - first)
