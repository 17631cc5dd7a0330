"""Readers of three public sets, in the layouts in which their authors publish them."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat

from taskgaze.experiments.fixations.stimuli import Stimulus, Trial
from taskgaze.priority.images import image_shape

_COCO_SCREEN_PX = np.array([1680, 1050])
_COCO_SCREEN_DEG = 54.0


def read_osie(folder: Path) -> list[Stimulus]:
    """Free viewing (Xu, Jiang, Wang, Kankanhalli and Zhao 2014)."""
    stimuli = []
    for entry in loadmat(folder / "data/eye/fixations.mat", simplify_cells=True)["fixations"]:
        if (image := folder / "data/stimuli" / entry["img"]).exists():
            trials = [
                _matlab_trial(str(index), each["fix_x"], each["fix_y"], each["fix_duration"])
                for index, each in enumerate(entry["subjects"])
            ]
            stimuli.append(Stimulus(image, image_shape(image), 24.0, trials))
    return stimuli


def read_interiors(folder: Path) -> list[Stimulus]:
    """Search for a shown patch (Bujia, Sclar, Vita, Solovey and Kamienkowski 2022)."""
    rows = loadmat(folder / "info_all_subj.mat", simplify_cells=True)["info_per_subj_final"]
    stimuli = []
    for (name, template), group in _grouped(rows, "image_name", "target_name").items():
        if (image := folder / "images" / name).exists():
            left, top, right, bottom = map(float, group[0]["target_rect"])
            trials = [
                replace(
                    _matlab_trial(row["subj"], row["x"], row["y"], row["dur"]),
                    correct=row["target_found"] == 1,
                    most_saccades=int(row["nsaccades_allowed"]),
                )
                for row in group
            ]
            box = (left - 1, top - 1, right - left, bottom - top)
            patch = folder / "templates" / template
            stimuli.append(Stimulus(image, image_shape(image), 32.0, trials, None, patch, box))
    return stimuli


def read_coco_search18(folder: Path) -> list[Stimulus]:
    """Search for a category (Yang et al. 2020; Chen et al. 2021), in images of any one scale."""
    rows = [
        row for f in sorted(folder.glob("*fixations*.json")) for row in json.loads(f.read_bytes())
    ]
    images = {path.name: path for path in sorted(folder.glob("images/*/*.jpg"))}
    stimuli = []
    for (name, task), group in _grouped(rows, "name", "task").items():
        if image := images.get(name):
            shape = image_shape(image)
            scale = shape[::-1] / _COCO_SCREEN_PX
            # The authors' two splits list the same trials.
            by_observer = {str(row["subject"]): row for row in group}
            trials = [
                Trial(
                    observer,
                    np.column_stack([row["X"], row["Y"]]) * scale - 0.5,
                    np.array(row["T"][: len(row["X"])]) / 1000,
                    bool(row["correct"]) if "correct" in row else None,
                )
                for observer, row in by_observer.items()
            ]
            box = tuple(np.tile(scale, 2) * group[0]["bbox"]) if group[0].get("bbox") else None
            degree_px = shape[1] / _COCO_SCREEN_DEG
            stimuli.append(Stimulus(image, shape, degree_px, trials, task, None, box))
    return stimuli


READERS: dict[str, Callable[[Path], list[Stimulus]]] = {  # by the file that marks each set's folder
    "data/eye/fixations.mat": read_osie,
    "info_all_subj.mat": read_interiors,
    "coco_search18_fixations*.json": read_coco_search18,
}


def _matlab_trial(observer: str, x: Any, y: Any, ms: Any) -> Trial:
    points_px = np.column_stack([np.ravel(x), np.ravel(y)]).astype(float) - 1
    return Trial(observer, points_px, np.ravel(ms) / 1000)


def _grouped(rows: list[dict[str, Any]], *keys: str) -> dict[tuple[Any, ...], list[dict[str, Any]]]:
    groups: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in keys), []).append(row)
    return dict(sorted(groups.items()))
