"""Finding a crossing: the yellow paving at its kerbs, and its signal's lamp."""

import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.geometry.view import View
from taskgaze.records import Measurement
from taskgaze.routines.ground import GroundRoutine, coloured, in_sight
from taskgaze.routines.protocols import Findings

_YELLOW = (23, 190, 120), (31, 255, 255)
_LAMPS = {
    "red lamp": ((0, 210, 120), (4, 255, 255)),
    "green lamp": ((78, 210, 120), (88, 255, 255)),
}
_MIN_AREA_PX, _SD_M, _PATH_M = 20, 0.1, 0.3


class CrossingRoutine(GroundRoutine):
    """Measures the x and y of the nearest `kerb` paving ahead, and each lit lamp's pan and tilt."""

    def measure(self, rgb: Image, view: View) -> Findings:
        found: dict[str, list[Measurement]] = {"kerb": [], **{label: [] for label in _LAMPS}}
        if len(paving_px := _pixels(coloured(rgb, *_YELLOW))):
            x_m, y_m = view.ground_points_m(paving_px).T
            ahead = np.argmin(np.where(abs(y_m) <= abs(y_m).min() + _PATH_M, x_m, np.inf))
            found["kerb"] = in_sight([(float(x_m[ahead]), float(y_m[ahead]), _SD_M)])
        for label, bounds in _LAMPS.items():
            if len(lamp_px := _pixels(coloured(rgb, *bounds))):
                found[label] = [lamp(*view.aims_rad(lamp_px.mean(axis=0)).tolist())]
        return Findings(measurements=found)


def lamp(pan_rad: float, tilt_rad: float) -> Measurement:
    """Return a lamp's direction as a measurement."""
    return Measurement((pan_rad, tilt_rad), ((1e-4, 0.0), (0.0, 1e-4)))


def _pixels(mask: Image) -> Array:
    pixels_px = np.argwhere(mask)[:, ::-1].astype(float)
    return pixels_px if len(pixels_px) >= _MIN_AREA_PX else pixels_px[:0]
