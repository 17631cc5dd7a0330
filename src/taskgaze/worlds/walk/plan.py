"""Painting the ground: the street from above, and the walker's beliefs onto any picture of it."""

from cmath import rect
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.behaviours.walking.rules import HALF_WIDTH_M
from taskgaze.records import Gaze, Measurement
from taskgaze.routines.obstacles import OBSTACLE_RADIUS_M
from taskgaze.worlds.colours import colours_for, to_rgb
from taskgaze.worlds.walk.street import Places
from taskgaze.worlds.walk.walker import Pose, Walker
from taskgaze.worlds.walk.world import LABELS

COLOURS = colours_for(LABELS)
CIRCLE: Places = np.exp(2j * np.pi * np.arange(40) / 40)
INK = "#1c2128"
_GRASS, _PAVING = "#e3efdb", "#ffffff"
_LITTER_RADIUS_M, _WALKER = 0.09, np.array([0.26, -0.14 + 0.17j, -0.05, -0.14 - 0.17j])
_SD_TO_95 = 2.448  # the radius that holds 95% of a two-dimensional Gaussian
_LEAST_SD_M = 0.025  # an edge's ellipse has no length of its own
_SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Canvas:
    """An image, and the function that takes places on the ground to its pixels."""

    rgb: Image
    to_pixels: Callable[[Places], Array]

    @classmethod
    def from_above(
        cls, size_px: tuple[int, int], centre: complex, px_per_m: float, right_rad: float
    ) -> "Canvas":
        """Start a map of grass, on which the direction `right_rad` points to the right."""

        def to_pixels(places: Places) -> Array:
            turned = (places - centre) * rect(px_per_m, -right_rad)
            return np.column_stack([size_px[0] / 2 + turned.real, size_px[1] / 2 - turned.imag])

        return cls(np.full((size_px[1], size_px[0], 3), to_rgb(_GRASS), np.uint8), to_pixels)

    def shape(self, outline: Places, colour: str, opacity: float = 1.0, line_px: int = 0) -> None:
        """Fill an outline on the ground, and draw round it."""
        self.polygon(self.to_pixels(outline), colour, opacity, line_px)

    def polygon(self, corners_px: Array, colour: str, opacity: float, line_px: int = 0) -> None:
        """Fill an outline in the image, unless part of it is behind the camera."""
        if not (abs(corners_px) < 1e6).all():
            return
        low_px = np.maximum(corners_px.min(axis=0) - line_px - 2, 0).astype(int)
        high_px = np.maximum(corners_px.max(axis=0) + line_px + 3, 0).astype(int)
        under = self.rgb[low_px[1] : high_px[1], low_px[0] : high_px[0]]
        if not under.size:
            return
        points = [np.round((corners_px - low_px) * 2**_SUBPIXEL_BITS).astype(np.int32)]
        filled = cv2.fillPoly(under.copy(), points, to_rgb(colour), cv2.LINE_AA, _SUBPIXEL_BITS)
        over = cv2.addWeighted(filled, opacity, under, 1 - opacity, 0)
        if line_px:
            cv2.polylines(over, points, True, to_rgb(colour), line_px, cv2.LINE_AA, _SUBPIXEL_BITS)
        under[:] = over

    def pavement(self, walker: Walker) -> None:
        """Paint the pavement."""
        right, left = walker.street.strip(-HALF_WIDTH_M, HALF_WIDTH_M).T
        outline = np.concatenate([right, left[::-1]])
        self.shape(outline, _PAVING)
        self.shape(outline, "#b4bac2", 0.0, 1)

    def items(self, walker: Walker, step: int) -> None:
        """Paint the obstacles, and the litter that lay there after that many steps."""
        for place in walker.street.obstacles:
            self.shape(place + OBSTACLE_RADIUS_M * CIRCLE, COLOURS["obstacles"])
        for place in walker.litter_left(step):
            self.shape(place + _LITTER_RADIUS_M * CIRCLE, COLOURS["litter"])

    def beliefs(self, gaze: Gaze, pose: Pose, opacity: float, line_px: int) -> None:
        """Paint the 95% ellipse of each thing ahead, as believed at the pose."""
        for track in gaze.tracks:
            if track.position_m and track.position_m.value[0] > 0:
                outline = pose.from_base(_ellipse(track.position_m))
                self.shape(outline, COLOURS.get(track.label, INK), opacity, line_px)


def plan_around(
    walker: Walker,
    step: int,
    gaze: Gaze | None,
    size_px: tuple[int, int],
    px_per_m: float,
    turn_rad: float = 0.0,
) -> Image:
    """Map one moment, with the pavement running to the right, or `turn_rad` to the left of it."""
    pose = walker.path[step]
    centre, direction_rad = walker.street.place(pose.along_m + 2.3, pose.across_m / 2)
    canvas = Canvas.from_above(size_px, centre, px_per_m, direction_rad - turn_rad)
    canvas.pavement(walker)
    if gaze:
        canvas.beliefs(gaze, pose, opacity=0.22, line_px=1)
    canvas.items(walker, step)
    canvas.shape(pose.from_base(_WALKER), INK)
    return canvas.rgb


def _ellipse(position_m: Measurement) -> Places:
    root = np.linalg.cholesky(np.array(position_m.covariance) + _LEAST_SD_M**2 * np.eye(2))
    x_m, y_m = _SD_TO_95 * root @ (CIRCLE.real, CIRCLE.imag)
    outline: Places = complex(*position_m.value) + x_m + 1j * y_m
    return outline
