"""Puts back the black bars with which COCO-Search18's images were shown.

Its fixations and boxes are on a 1680×1050 screen, in which each image kept its shape. Copies that
were stretched to that shape put every object up to 8% of the width too far from the centre. Each
image's shape is taken to be the usual one under which two detectors' boxes agree best: those that
come with the set, which are on the screen, and OWL-ViT's for "object".
"""

import shutil
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageOps

from taskgaze.arrays import Array
from taskgaze.experiments.scanpaths.detected_scenes import SCREEN, read_detections
from taskgaze.priority import read_image
from taskgaze.priority.learned.detector import load_detector
from taskgaze.search.deep.irl.policy import Things

_ASPECTS = np.array([4 / 3, 5 / 4, 3 / 2, 16 / 10, 16 / 9]) * SCREEN[0] / SCREEN[1]
_SHARES = np.minimum(np.column_stack([_ASPECTS, 1 / _ASPECTS]), 1)  # of the screen's two sides
_BOXES = 150


def restore(source: Path, out: Path) -> Path:
    """Copy the set's folder, with its images as people saw them; return the copy."""
    shutil.copytree(source, out, dirs_exist_ok=True, copy_function=shutil.copyfile)
    on_screen, detector = read_detections(source), load_detector()
    for file in sorted(out.glob("images/*/*.jpg")):
        found = detector.detect(rgb := read_image(file), ["object"])
        best = np.argsort(-found.chances[0])[:_BOXES]
        fits = [
            _agreement(
                on_screen[file.name], 0.5 + (found.centres[best] - 0.5) * s, found.sizes[best] * s
            )
            for s in _SHARES
        ]
        size = rgb.shape[1::-1]
        inner = (_SHARES[np.argmax(fits)] * size).round().astype(int).tolist()
        PIL.ImageOps.pad(PIL.Image.fromarray(rgb).resize(inner), size).save(file, quality=95)
    return out


def _agreement(things: Things, centres: Array, sizes: Array) -> float:
    gaps, theirs = np.abs(things.centres[:, None] - centres), things.sizes[:, None]
    shared = np.clip((theirs + sizes) / 2 - gaps, 0, np.minimum(theirs, sizes)).prod(axis=2)
    overlaps = shared / (theirs.prod(axis=2) + sizes.prod(axis=1) - shared)
    return float((overlaps.max(axis=1) ** 2).sum())


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("out", type=Path)
    restore(**vars(parser.parse_args()))
