"""What the detectors share: choosing a label, and turning scored boxes into detections."""

from collections.abc import Sequence

import cv2
import numpy as np

from taskgaze.arrays import Array
from taskgaze.errors import InputError
from taskgaze.records import Detection

MAX_OVERLAP = 0.45  # intersection over union, above which two boxes show one object


def label_for(own: str, tracked: Sequence[str]) -> str:
    """Name what a one-kind detector finds, so that `face` can serve a file that tracks people."""
    if own in tracked or not tracked:
        return own
    if len(tracked) > 1:
        raise InputError(
            f"camera.detector: it finds one kind of thing, and the file tracks several "
            f"({', '.join(tracked)}). Give the label '{own}' to the one that it is to serve."
        )
    return tracked[0]


def best_boxes(label: str, boxes_px: Array, scores: Array, min_score: float) -> list[Detection]:
    """Keep the best of each group of overlapping boxes.

    Args:
        label: What they show.
        boxes_px: (n, 4) centres and sizes, measured from the image's top left corner.
        scores: (n,) confidences.
        min_score: Boxes that score no higher are dropped.
    """
    likely = (scores > min_score) & np.isfinite(boxes_px).all(axis=1)
    boxes_px, scores = boxes_px[likely], scores[likely]
    rectangles = np.hstack([boxes_px[:, :2] - boxes_px[:, 2:] / 2, boxes_px[:, 2:]])
    kept = cv2.dnn.NMSBoxes(rectangles.tolist(), scores.tolist(), min_score, MAX_OVERLAP)
    order = np.array(kept, dtype=int).ravel()
    return [
        Detection(label=label, u_px=x - 0.5, v_px=y - 0.5, width_px=w, height_px=h, score=score)
        for (x, y, w, h), score in zip(
            boxes_px[order].tolist(), scores[order].tolist(), strict=True
        )
    ]
