"""Flicker and motion between two frames (Itti, Dhavale and Pighin 2003)."""

from typing import cast

import cv2
import numpy as np

from taskgaze.priority.grids import Map

_NEIGHBOURS = np.ones((3, 3), np.uint8)
_NOISE = 0.02  # of full brightness
_ACROSS_EDGES = ((1, 0), (1, 1), (0, 1), (1, -1))  # rows and columns, for each orientation


def same_exposure(last_light: Map, light: Map) -> Map:
    """Rescale the last frame's intensity to undo a change in the camera's exposure."""
    ratios = (light[::4, ::4] + 0.01) / (last_light[::4, ::4] + 0.01)
    return cast(Map, np.minimum(last_light * np.float32(np.median(ratios)), 1))


def flicker(last_light: Map, light: Map) -> Map:
    """Return the change in intensity that neither noise nor a cell's error in the pose explains."""
    # Turning a frame blurs its thin lines, so both frames are blurred by more than that.
    last, now = (cast(Map, cv2.GaussianBlur(each, (5, 5), 1.0)) for each in (last_light, light))
    return np.maximum(_beyond(last, now), _beyond(now, last))


def motion(last_energy: Map, energy: Map) -> Map:
    """Return Reichardt's correlation across each of four orientations, in units of energy."""
    rows, columns = energy.shape[-2:]
    last, now = np.pad(np.array([last_energy, energy]), ((0, 0), (0, 0), (1, 1), (1, 1)), "edge")
    responses = np.empty_like(energy)
    for index, (down, right) in enumerate(_ACROSS_EDGES):
        beside = index, slice(1 + down, 1 + down + rows), slice(1 + right, 1 + right + columns)
        responses[index] = energy[index] * last[beside] - last_energy[index] * now[beside]
    return cast(Map, np.sqrt(np.abs(responses)))


def _beyond(reference: Map, light: Map) -> Map:
    brightest, darkest = cv2.dilate(reference, _NEIGHBOURS), cv2.erode(reference, _NEIGHBOURS)
    return cast(Map, np.maximum(np.maximum(light - brightest, darkest - light) - _NOISE, 0))
