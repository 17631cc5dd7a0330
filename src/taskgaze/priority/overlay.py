"""Pictures of maps and fixations, drawn over their images."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map, resize
from taskgaze.priority.selection import Fixation

_INK, _OUTLINE = (255, 220, 40), (0, 0, 0)


def overlay(rgb: Image, priority: Map) -> Image:
    """Return the image dimmed and tinted by a map of any size, with its peak in yellow."""
    peak = float(priority.max()) or 1.0
    levels = cv2.convertScaleAbs(resize(priority, rgb.shape), alpha=255 / peak)
    heat = cv2.cvtColor(cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO), cv2.COLOR_BGR2RGB)
    return cast(Image, cv2.addWeighted(rgb, 0.45, heat, 0.65, 0))


def draw_scanpath(rgb: Image, fixations: Sequence[Fixation]) -> Image:
    """Return the image with the fixations joined and numbered from 0, the starting point."""
    picture, radius = rgb.copy(), max(max(rgb.shape) // 55, 6)
    points = [(round(each.x_px), round(each.y_px)) for each in fixations]
    cv2.polylines(picture, [np.array(points, np.int32)], False, _INK, radius // 6, cv2.LINE_AA)
    font = cv2.FONT_HERSHEY_SIMPLEX, radius / 24
    for number, (x, y) in enumerate(points):
        cv2.circle(picture, (x, y), radius, _INK, cv2.FILLED, cv2.LINE_AA)
        (width, height), _ = cv2.getTextSize(str(number), *font, 1)
        corner = (x - width // 2, y + height // 2)
        cv2.putText(picture, str(number), corner, *font, _OUTLINE, 1, cv2.LINE_AA)
    return picture


def write_png(file: Path, rgb: Image) -> None:
    """Save a picture, for speed rather than size."""
    file.write_bytes(cv2.imencode(".png", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))[1].tobytes())
