"""The places that stand out in a map, as directions in the world."""

from math import pi

import cv2
import numpy as np

from taskgaze.geometry.angles import wrap
from taskgaze.geometry.view import View
from taskgaze.priority.grids import Map, as_density, blur, grid_of, to_pixels
from taskgaze.records import Peak

MOST_PEAKS = 5

_FOCUS_CELLS, _SURROUND_CELLS = 2.0, 6.0  # standard deviations, on a grid of 40 × 30
_ALL_AT_ONE_PLACE = (_FOCUS_CELLS**-2 - _SURROUND_CELLS**-2) / (2 * pi)
_NEIGHBOURS = np.ones((7, 7), np.uint8)
_LEAST_STRENGTH = 0.001


def find_peaks(evidence: Map, view: View) -> list[Peak]:
    """Return the strongest peaks of a map of any size and scale, the strongest first."""
    shape = (view.lens.height_px, view.lens.width_px)
    density = as_density(evidence, grid_of(shape, 40 * 30))
    strengths = (blur(density, _FOCUS_CELLS) - blur(density, _SURROUND_CELLS)) / _ALL_AT_ONE_PLACE
    is_peak = (strengths >= cv2.dilate(strengths, _NEIGHBOURS)) & (strengths > _LEAST_STRENGTH)
    strongest = np.argsort(-strengths[is_peak], kind="stable")[:MOST_PEAKS]
    cells = np.argwhere(is_peak)[strongest, ::-1].astype(float)
    aims_rad = view.aims_rad(to_pixels(cells, density.shape, shape)).tolist()
    return [
        Peak(wrap(pan_rad + view.odometry.yaw_rad), tilt_rad, min(strength, 1.0))
        for (pan_rad, tilt_rad), strength in zip(
            aims_rad, strengths[is_peak][strongest].tolist(), strict=True
        )
    ]
