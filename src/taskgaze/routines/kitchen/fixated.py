"""Recognising the object at the point of gaze."""

from collections.abc import Sequence
from math import radians

import numpy as np

from taskgaze.arrays import Image
from taskgaze.geometry.lens import Lens
from taskgaze.routines.kitchen.things import CODES, classify

FOVEA_RAD = radians(4.5)  # from its centre to its edge
_ENOUGH, _COVERED = 0.06, 0.5  # shares of the fovea


def recognise(rgb: Image, lens: Lens, objects: Sequence[str], otherwise: str) -> str | None:
    """Name the object that fills most of the fovea, its lid included; None if a hand hides it."""
    reach_px = FOVEA_RAD * lens.focal_px
    left, top = np.maximum(lens.centre_px - reach_px, 0).astype(int)
    codes = classify(rgb[top : lens.height_px - top, left : lens.width_px - left])
    shares = dict(
        zip(CODES, np.bincount(codes.ravel(), minlength=len(CODES)) / codes.size, strict=False)
    )
    of_objects = {name: shares[name] + shares.get(f"{name} lid", 0.0) for name in objects}
    best = max(objects, key=of_objects.__getitem__)
    if of_objects[best] >= _ENOUGH:
        return best
    return None if shares["hand"] > _COVERED else otherwise
