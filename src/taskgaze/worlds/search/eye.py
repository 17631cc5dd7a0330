"""The rendered camera: a picture of the room, examined by the colour detector."""

from collections.abc import Sequence
from dataclasses import replace
from math import cos, sin, tan

from taskgaze.arrays import Image
from taskgaze.geometry.view import View
from taskgaze.records import Detection
from taskgaze.robot import Context
from taskgaze.routines.detectors.colour import ColourDetector, ColourSettings
from taskgaze.worlds import meshes
from taskgaze.worlds.search.room import SURFACES_M, THING_HEIGHT_M, Furniture, Thing
from taskgaze.worlds.stage import Stage
from taskgaze.worlds.watch.eye import vivid_colours

_FLOOR, _WOOD, _WALL = "#9a948b", "#b9a998", "#e4e2dc"
_DEPTH_M, _BOARD_M = 0.3, 0.03
_BEHIND_M = _DEPTH_M / 2 - 0.03  # things stand at the front, so that no board hides them
_BOTTLE = [(0.0, 0.0), (0.045, 0.0), (0.045, 0.15), (0.018, 0.2), (0.018, THING_HEIGHT_M)]


class Eye:
    """Stands in for the robot's camera and for its detector, whichever the file names."""

    def __init__(
        self, furniture: Sequence[Furniture], things: Sequence[Thing], context: Context
    ) -> None:
        self._stage = stage = Stage()
        colours = vivid_colours(context.labels)
        settings = ColourSettings(colours=colours, min_saturation=0.75, min_area_px=8)
        self._detector = ColourDetector(settings, replace(context, labels=()))
        stage.add(meshes.box(12, 12, 0.1), _FLOOR, (0, 0, -0.1))
        for each in furniture:
            self._build(each)
        for thing in things:
            shape = meshes.lathe(_BOTTLE) if "bottle" in thing.label else meshes.ball(0.1)
            at_m = _place(thing.bearing_rad, thing.distance_m, thing.height_m)
            stage.add(shape, colours[thing.label], at_m)

    def _build(self, furniture: Furniture) -> None:
        heights_m, bearing_rad = SURFACES_M[furniture.kind], furniture.bearing_rad
        distance_m = furniture.distance_m + _BEHIND_M
        width_m = 2 * furniture.distance_m * tan(furniture.half_width_rad)
        if not (top_m := max(heights_m)):
            return
        board = meshes.box(_DEPTH_M, width_m, _BOARD_M)
        for height_m in heights_m:
            at_m = _place(bearing_rad, distance_m, height_m - _BOARD_M)
            self._stage.add(board, _WOOD, at_m, bearing_rad)
        stand_m = 0.1 if furniture.kind == "table" else width_m
        at_m = _place(bearing_rad, distance_m + _DEPTH_M / 2, 0.0)
        self._stage.add(meshes.box(0.04, stand_m, top_m - _BOARD_M), _WOOD, at_m, bearing_rad)

    def look(self, view: View) -> tuple[Image, list[Detection]]:
        """Photograph the room, and find what is in the picture."""
        rgb = self._stage.render(view, sky=_WALL)
        return rgb, list(self._detector.measure(rgb, view).detections or ())

    def close(self) -> None:
        """Release the simulator."""
        self._stage.close()


def _place(bearing_rad: float, distance_m: float, height_m: float) -> tuple[float, float, float]:
    return distance_m * cos(bearing_rad), distance_m * sin(bearing_rad), height_m
