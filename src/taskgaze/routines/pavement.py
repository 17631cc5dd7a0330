"""Finding the pavement's edges: lines where grey meets green."""

from math import atan2

import cv2
import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.geometry.view import View
from taskgaze.records import Measurement
from taskgaze.routines.ground import SIGHT_M, GroundRoutine, coloured, in_sight
from taskgaze.routines.protocols import Findings

_GREY = (0, 0, 70), (179, 40, 245)
_GREEN = (35, 70, 40), (75, 255, 255)
_MIN_POINTS, _MIN_LENGTH_M = 12, 0.25
_SD_M = 0.02  # of each end of a piece of edge
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class PavementRoutine(GroundRoutine):
    """Measures each piece of edge: its middle, and the direction with the pavement on its left.

    With no edge in view, it reports whether the view's corners are `paved` or `unpaved`.
    """

    def measure(self, rgb: Image, view: View) -> Findings:
        paving, grass = coloured(rgb, *_GREY), coloured(rgb, *_GREEN)
        border = cv2.bitwise_and(paving, cv2.dilate(grass, _NEIGHBOURS))
        pieces, _ = cv2.findContours(border, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        fitted = (_fit(piece[:, 0].astype(float), grass, view) for piece in pieces)
        if edges := [edge for edge in fitted if edge]:
            return Findings(measurements={"pavement": edges})
        paved, unpaved = _corners_on(paving, view), _corners_on(grass, view)
        return Findings(measurements={"pavement": [], "paved": paved, "unpaved": unpaved})


def _fit(piece_px: Array, grass: Image, view: View) -> Measurement | None:
    points_m = view.ground_points_m(piece_px)
    near = np.hypot(*points_m.T) <= SIGHT_M
    if near.sum() < _MIN_POINTS:
        return None
    line = cv2.fitLine(points_m[near].astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01)
    along, middle_m = line.astype(float).reshape(2, 2)
    if (length_m := float(np.ptp(points_m[near] @ along))) < _MIN_LENGTH_M:
        return None
    towards_grass_px = _mean_gradient(grass, piece_px)
    across_m = view.ground_points_m(piece_px[near][0] + towards_grass_px) - points_m[near][0]
    if along[0] * across_m[1] - along[1] * across_m[0] > 0:  # the grass is on its left
        along = -along
    noise = np.diag([_SD_M**2, _SD_M**2, 2 * (_SD_M / length_m) ** 2])
    return Measurement((*middle_m.tolist(), atan2(along[1], along[0])), noise.tolist())


def _mean_gradient(mask: Image, pixels_px: Array) -> Array:
    u, v = pixels_px.astype(int).T
    on = np.pad(mask, 1, mode="edge") > 0
    rightwards = on[v + 1, u + 2].mean() - on[v + 1, u].mean()
    return np.array([rightwards, on[v + 2, u + 1].mean() - on[v, u + 1].mean()])


def _corners_on(mask: Image, view: View) -> list[Measurement]:
    right, bottom = mask.shape[1] - 1, mask.shape[0] - 1
    corners_px = np.array([[0, 0], [right, 0], [0, bottom], [right, bottom]])
    on_mask = corners_px[mask[corners_px[:, 1], corners_px[:, 0]] > 0]
    points_m = view.ground_points_m(on_mask.astype(float))
    return in_sight([(x_m, y_m, _SD_M) for x_m, y_m in points_m.tolist()])
