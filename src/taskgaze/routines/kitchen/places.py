"""Where each thing stands on the table, and how nearly the cup matches its full template."""

from cmath import rect
from collections.abc import Sequence

import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.geometry.view import View
from taskgaze.records import Measurement
from taskgaze.robot import Context
from taskgaze.routines.kitchen.things import CODES, TABLE_M, THINGS, Thing, classify
from taskgaze.routines.protocols import Findings
from taskgaze.settings import Settings

FULLNESS = "cup fullness"
WHOLE_SD_M, PARTIAL_SD_M = 0.003, 0.04
_MIN_AREA_PX, _HIDDEN_M = 12, 0.008
_SUPPORTS = {CODES[name] for name in ("table", "plate", "napkin", "coaster")}
# The template of a full cup: drink at each of these points, spread over the middle of its mouth.
_TEMPLATE = 0.75 * np.sqrt(np.linspace(0, 1, 60)) * np.exp(2.4j * np.arange(60))


class TabletopRoutine:
    """Measures the x and y of each thing in view: closely if its foot shows whole, else roughly."""

    def __init__(self, settings: Settings, context: Context) -> None:
        pass

    def measure(self, rgb: Image, view: View) -> Findings:
        codes = classify(rgb)
        areas_px = np.bincount(codes.ravel(), minlength=len(THINGS))
        found: dict[str, Sequence[Measurement]] = {name: [] for name in THINGS}
        for name, thing in THINGS.items():
            if areas_px[CODES[name]] < _MIN_AREA_PX:
                continue
            pixels_px = np.argwhere(codes == CODES[name])[:, ::-1].astype(float)
            if place := _by_its_foot(thing, pixels_px, codes, view):
                found[name] = [sighting(place, WHOLE_SD_M)]
                if name == "cup":
                    found[FULLNESS] = _fullness(place, codes, view)
            else:
                x_m, y_m = view.ground_points_m(
                    pixels_px.mean(axis=0), TABLE_M + thing.height_m / 2
                )
                found[name] = (
                    [sighting(complex(x_m, y_m), PARTIAL_SD_M)] if np.isfinite(x_m) else []
                )
        return Findings(measurements=found)


def sighting(place: complex, sd_m: float) -> Measurement:
    """Return a place on the table as a measurement."""
    return Measurement((place.real, place.imag), ((sd_m**2, 0.0), (0.0, sd_m**2)))


def _by_its_foot(thing: Thing, pixels_px: Array, codes: Image, view: View) -> complex | None:
    """An upright thing's nearest point lies on the table, and its sides keep their bearings."""
    x_m, y_m = view.ground_points_m(pixels_px, TABLE_M).T
    ranges_m, bearings_rad = np.hypot(x_m, y_m), np.arctan2(y_m, x_m)
    u_px, v_px = pixels_px[ranges_m.argmin()].astype(int)
    range_m = ranges_m.min() + thing.half_depth_m
    stands_clear = v_px + 2 < len(codes) and codes[v_px + 2, u_px] in _SUPPORTS
    if stands_clear and np.ptp(bearings_rad) * range_m > 2 * thing.half_width_m - _HIDDEN_M:
        return rect(range_m, (bearings_rad.min() + bearings_rad.max()) / 2)
    return None


def _fullness(place: complex, codes: Image, view: View) -> list[Measurement]:
    """Return the share of the template that matches, unless most of the mouth is hidden."""
    cup = THINGS["cup"]
    points = place + cup.half_width_m * _TEMPLATE
    rim_m = np.full(len(points), TABLE_M + cup.height_m)
    pixels_px = np.rint(view.pixels_of_points(np.column_stack([points.real, points.imag, rim_m])))
    inside = ((pixels_px >= 0) & (pixels_px < codes.shape[::-1])).all(axis=1)
    shown = codes[tuple(pixels_px[inside].astype(int).T[::-1])]
    drink, wall = (np.count_nonzero(shown == CODES[name]) for name in ("drink", "cup"))
    if drink + wall < len(points) / 2:
        return []
    return [Measurement((float(drink / (drink + wall)),), ((0.05**2,),))]
