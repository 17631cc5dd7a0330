"""The room unrolled into pan and tilt, for the video and for the report."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from matplotlib.axes import Axes

from taskgaze.arrays import Array, Image
from taskgaze.geometry.angles import to_rays, wrap
from taskgaze.geometry.view import View
from taskgaze.records import SearchState, SearchStatus
from taskgaze.worlds.colours import to_rgb
from taskgaze.worlds.search.room import SURFACES_M, Furniture, Thing
from taskgaze.worlds.watch.score import in_image

_SIZE_PX, _PX_A_RAD, _CELL_PX = (720, 400), 360 / np.pi, 2
_UNSEARCHED, _SEARCHED, _IN_VIEW = (196, 201, 208), (238, 240, 243), (255, 246, 205)
_INK, _WOOD, _ANSWER = "#1c2128", "#8a7764", "#009e73"
_FONT = cv2.FONT_HERSHEY_SIMPLEX


class Panorama:
    """Draws each step, and keeps what has been searched so far."""

    def __init__(self, furniture: Sequence[Furniture], things: Sequence[Thing]) -> None:
        self._furniture, self._things = furniture, things
        cells = np.indices((_SIZE_PX[1] // _CELL_PX, _SIZE_PX[0] // _CELL_PX))[::-1]
        aims_rad = (np.divide(_SIZE_PX, 2) - _CELL_PX * cells.transpose(1, 2, 0)) / _PX_A_RAD
        self._rays = to_rays(aims_rad).reshape(-1, 3)
        self._shades = np.full((*cells.shape[1:], 3), _UNSEARCHED, np.uint8)

    def draw(self, view: View, status: SearchStatus | None) -> Image:
        """Return the room with the view in yellow, what is searched in white, and the answer."""
        shown = in_image(view, view.lens.pixels(self._rays @ view.axes.T))
        shown, shades = shown.reshape(self._shades.shape[:2]), self._shades.copy()
        shades[shown] = _IN_VIEW
        if status:
            self._shades[shown] = _SEARCHED
        rgb = np.asarray(cv2.resize(shades, _SIZE_PX), np.uint8)
        for each in self._furniture:
            for height_m in SURFACES_M[each.kind]:
                tilt_rad = np.arctan2(height_m - view.height_m, each.distance_m)
                u_px, v_px = _pixel(np.array([each.bearing_rad, tilt_rad]))
                half_px = round(each.half_width_rad * _PX_A_RAD)
                cv2.line(rgb, (u_px - half_px, v_px), (u_px + half_px, v_px), to_rgb(_WOOD), 2)
        for thing in self._things:
            u_px, v_px = _pixel(thing.aim_rad(view.height_m))
            cv2.circle(rgb, (u_px, v_px), 4, to_rgb(_INK), cv2.FILLED, cv2.LINE_AA)
            cv2.putText(rgb, thing.label, (u_px - 18, v_px - 9), _FONT, 0.45, to_rgb(_INK))
        if status:
            words = f"{status.label}: {status.state.value} ({status.searched_share:.0%} searched)"
            cv2.putText(rgb, words, (12, 26), _FONT, 0.6, to_rgb(_INK), 1, cv2.LINE_AA)
            if status.state is SearchState.FOUND:
                at_px = _pixel(np.array([status.pan_rad, status.tilt_rad]))
                cv2.circle(rgb, at_px, 11, to_rgb(_ANSWER), 2, cv2.LINE_AA)
        return rgb


def _pixel(aim_rad: Array) -> tuple[int, int]:
    u_px, v_px = np.divide(_SIZE_PX, 2) - wrap(aim_rad) * _PX_A_RAD
    return round(u_px), round(v_px)


def draw_path(
    things: Sequence[Thing],
    views: Sequence[View],
    asked_at: int,
    answer: SearchStatus | None,
    axes: Axes,
    colours: Mapping[str, str],
) -> None:
    """Plot the head's poses, the things, and the direction that the robot gave."""
    poses_deg = np.degrees([(view.pan_rad, view.tilt_rad) for view in views])
    axes.plot(*poses_deg[: asked_at + 1].T, ".-", color="#b4bac2", lw=0.8)
    axes.plot(*poses_deg[asked_at:].T, ".-", color=colours.get("search", _INK), lw=0.8)
    for thing in things:
        pan_deg, tilt_deg = np.degrees(thing.aim_rad(views[0].height_m))
        axes.plot(pan_deg, tilt_deg, "*", color=_INK, ms=9)
        axes.annotate(thing.label, (pan_deg, tilt_deg), (7, 5), textcoords="offset points")
    if answer and answer.state is SearchState.FOUND:
        said_deg = np.degrees([answer.pan_rad, answer.tilt_rad])
        axes.plot(*said_deg, "o", color=_ANSWER, ms=16, mfc="none", mew=2)
    axes.margins(0.08, 0.15)
    axes.invert_xaxis()
    axes.set(xlabel="pan (°, left is left)", ylabel="tilt (°)")
