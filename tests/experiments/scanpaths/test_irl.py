"""A made-up study, in which the target is never detected, but always stands by one neighbour."""

import csv
import json

import numpy as np
import pytest

from taskgaze.errors import InputError
from taskgaze.experiments.scanpaths.detected_scenes import read_detected_scenes
from taskgaze.experiments.scanpaths.irl_fitting import fit_policy
from taskgaze.search import Scene
from taskgaze.search.deep.irl.model import parts_of
from taskgaze.search.deep.irl.policy import load_policy
from taskgaze.search.loop import run
from tests.search.displays import points

PLACES = [(300, 250), (1350, 250), (300, 800), (1350, 800)]


def write_study(folder, images=48):
    """People look at the laptop for a cup, and at the oven for a bowl."""
    rng, parts, found = np.random.default_rng(0), {"train": [], "validation": []}, []
    for number in range(images):
        laptop, oven = rng.permutation(PLACES)[:2] + rng.integers(-100, 100, (2, 2))
        task, (x, y) = ("cup", laptop.tolist()) if number % 2 else ("bowl", oven.tolist())
        boxes = {"laptop": laptop.tolist(), "oven": oven.tolist()}
        listed = [[k, 95.0, u + 60, u - 60, v + 60, v - 60] for k, (u, v) in boxes.items()]
        found.append((name := f"{number}.jpg", str(listed)))
        parts["validation" if number < 8 else "train"] += [
            {"name": name, "task": task, "subject": subject, "bbox": [x - 80, y - 80, 160, 160]}
            | {
                "X": [840, x + rng.normal(0, 15)],
                "Y": [525, y + rng.normal(0, 15)],
                "T": [200, 200],
            }
            for subject in range(3)
        ]
    for part, rows in parts.items():
        (folder / f"coco_search18_fixations_TP_{part}_split1.json").write_text(json.dumps(rows))
    (folder / "yolov3_detections").mkdir()
    with (folder / "yolov3_detections/cup.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows(found)


def test_the_policy_learns_which_neighbour_matters_for_each_target(tmp_path):
    write_study(tmp_path)
    fit_policy(read_detected_scenes(tmp_path, "train"), seed=0).save(tmp_path / "irl.npz")
    policy = load_policy(tmp_path / "irl.npz")
    scene = Scene(np.zeros((1050, 1680, 3), np.uint8), 31.0, np.array([840.0, 525.0]))
    for each in read_detected_scenes(tmp_path, "validation"):
        parts = parts_of(policy, each.things, each.stimulus.text, scene, None)
        offset_px = points(run(parts, scene, 2))[1] - each.stimulus.target_box_px[:2]
        assert offset_px == pytest.approx((80, 80), abs=80)


def test_broken_detections_and_other_folders_are_explained(tmp_path):
    with pytest.raises(InputError, match="needs COCO-Search18's train fixations"):
        read_detected_scenes(tmp_path, "train")
    write_study(tmp_path, images=9)
    (tmp_path / "yolov3_detections/cup.csv").write_text("0.jpg,\"[['cup', 1]]\"")
    with pytest.raises(InputError, match=r"cup\.csv: each row must be"):
        read_detected_scenes(tmp_path, "train")
