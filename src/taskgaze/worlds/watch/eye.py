"""The rendered camera: a picture of the room, examined by the colour detector."""

import colorsys
from collections.abc import Sequence
from dataclasses import replace
from math import cos, pi, sin

import cv2
import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.geometry.angles import wrap
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View
from taskgaze.records import Detection
from taskgaze.robot import Context
from taskgaze.routines.detectors.colour import ColourDetector, ColourSettings
from taskgaze.worlds import meshes
from taskgaze.worlds.avatar import Avatar
from taskgaze.worlds.stage import Stage
from taskgaze.worlds.watch.cast import Cast
from taskgaze.worlds.watch.crowd import WALL_M, Person

_HUES_DEG = (0, 210, 120, 300, 60, 180, 270, 30, 150, 330, 90, 240)  # as many as can be told apart
MAX_LABELS = len(_HUES_DEG)
_MOST_WIDTH_PX = 240  # rendering on the CPU costs by the pixel
_VIVID = 0.75  # only shirts are this saturated
_PANELS, _WALL_HEIGHT_M, _STRIDE_S, _HALF_BODY_RAD = 24, 2.8, 0.6, 0.25
_WALLS, _FLOOR, _DOOR, _CEILING = ("#d9d6cf", "#c9cdd2"), "#9a948b", "#6b5a4c", "#f1f1ee"


def vivid_colours(labels: Sequence[str]) -> dict[str, str]:
    """Return each label's `#rrggbb`."""
    shirts = (colorsys.hsv_to_rgb(hue / 360, 0.92, 225) for hue in _HUES_DEG * len(labels))
    return {
        label: "#" + bytes(map(round, rgb)).hex()
        for label, rgb in zip(labels, shirts, strict=False)
    }


class Eye:
    """Stands in for the robot's camera and for its detector, whichever the file names."""

    def __init__(self, cast: Cast, crowd: Sequence[Person], context: Context) -> None:
        self._stage = stage = Stage()
        shirts, lens = vivid_colours([kind.label for kind in cast.kinds]), context.camera.lens
        self._shirts = [shirts[person.kind.label] for person in crowd]
        self._avatars: dict[int, Avatar] = {}
        shrink = min(_MOST_WIDTH_PX / lens.width_px, 1.0)
        size_px = (max(round(shrink * side), 1) for side in (lens.width_px, lens.height_px))
        self._lens = Lens(next(size_px), next(size_px), lens.hfov_rad)
        colours = ColourSettings(colours=shirts, min_saturation=_VIVID, min_area_px=12)
        self._detector = ColourDetector(colours, replace(context, labels=()))
        stage.add(meshes.box(3 * WALL_M, 3 * WALL_M, 0.1), _FLOOR, (0, 0, -0.1))
        panel = meshes.box(0.1, 2.1 * pi * WALL_M / _PANELS, _WALL_HEIGHT_M)
        for index, bearing_rad in enumerate(np.arange(_PANELS) * 2 * pi / _PANELS):
            stage.add(panel, _WALLS[index % 2], (*_xy(bearing_rad, WALL_M + 0.15), 0), bearing_rad)
        stage.add(meshes.box(0.1, 1.1, 2.1), _DOOR, (*_xy(cast.door_rad, WALL_M), 0), cast.door_rad)

    def look(
        self, view: View, places: Array, before: Array, time_s: float
    ) -> tuple[Image, list[Detection]]:
        """Photograph people at (n, 2) bearings and distances, who were at `before` a frame ago."""
        reach_rad = view.lens.hfov_rad / 2 / max(cos(view.tilt_rad), 0.1) + _HALF_BODY_RAD
        near = np.flatnonzero(np.abs(wrap(places[:, 0] - view.pan_rad)) < reach_rad).tolist()
        for index in near:
            if index not in self._avatars:
                self._avatars[index] = Avatar(self._stage, self._shirts[index])
            at_m = _xy(*places[index])
            step_m = complex(*at_m) - complex(*_xy(*before[index]))
            if abs(step_m) > 1e-3:
                self._avatars[index].place(at_m, float(np.angle(step_m)), pi * time_s / _STRIDE_S)
            else:
                self._avatars[index].place(at_m, places[index, 0] + pi)
        small = replace(view, lens=self._lens)
        rgb = self._stage.render(small, sky=_CEILING)
        for index in near:
            self._avatars[index].hide()
        found = self._detector.measure(rgb, small).detections or ()
        size_px = view.lens.width_px, view.lens.height_px
        enlarged = np.asarray(cv2.resize(rgb, size_px), np.uint8)
        return enlarged, [self._enlarged(each, view.lens) for each in found]

    def _enlarged(self, found: Detection, lens: Lens) -> Detection:
        scale = lens.width_px / self._lens.width_px
        u_px, v_px = lens.centre_px + scale * ((found.u_px, found.v_px) - self._lens.centre_px)
        return replace(
            found,
            u_px=float(u_px),
            v_px=float(v_px),
            width_px=scale * found.width_px,
            height_px=scale * found.height_px,
        )

    def close(self) -> None:
        """Release the simulator."""
        self._stage.close()


def _xy(bearing_rad: float, range_m: float) -> tuple[float, float]:
    return range_m * cos(bearing_rad), range_m * sin(bearing_rad)
