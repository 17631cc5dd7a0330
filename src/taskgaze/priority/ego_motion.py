"""Taking the head's own turns out of a video, so that only what moves in the world is left."""

import cv2
import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.geometry.angles import head_axes
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View
from taskgaze.priority.grids import Map, grid_of, resize

_LEAST_AGREEMENT = 0.1
_MOST_CORRECTION = 0.1  # of the image's width or height
_STILL = 1e-4


class EgoMotion:
    """Follows a video, and says how the camera's own turns move the scene from frame to frame."""

    def __init__(self) -> None:
        self._last: tuple[tuple[int, ...], View | None, Map] | None = None
        self._was_turning = False

    def advance(self, rgb: Image, view: View | None) -> Array | None:
        """Return the homography from the last frame, or None if this one starts a video."""
        small = resize(rgb, grid_of(rgb.shape, 160 * 120))
        light = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).astype(np.float32)
        last, self._last = self._last, (rgb.shape, view, light)
        if last is None or last[0] != rgb.shape:
            return None
        last_to_now = homography(last[1], view) if last[1] and view else np.eye(3)
        # A still camera is left alone, or one large thing that moves would pass for a turn.
        turning = bool(np.abs(last_to_now - np.eye(3)).max() > _STILL)
        settling, self._was_turning = self._was_turning, turning
        if view and (turning or settling):
            return _corrected(last_to_now, last[2], light, view.lens)
        return last_to_now


def homography(last: View, now: View) -> Array:
    """Return how a turn of the head and base moves a distant scene, in coordinates from 0 to 1."""
    return _projection(now) @ np.linalg.inv(_projection(last))


def _projection(view: View) -> Array:
    lens = view.lens
    across, down = lens.focal_px / lens.width_px, lens.focal_px / lens.height_px
    camera = np.array([[0.5, -across, 0.0], [0.5, 0.0, -down], [1.0, 0.0, 0.0]])
    projection: Array = camera @ head_axes(view.pan_rad + view.odometry.yaw_rad, view.tilt_rad)
    return projection


def carry_over(last: Map, now: Map, last_to_now: Array) -> Map:
    """Move a stack of the last frame's maps into this view. What is new in view is as `now`."""
    rows, columns = now.shape[-2:]
    to_cells = np.array([[columns, 0, -0.5], [0, rows, -0.5], [0, 0, 1]])
    now_to_last = to_cells @ np.linalg.inv(last_to_now) @ np.linalg.inv(to_cells)
    x, y = np.arange(columns, dtype=np.float32), np.arange(rows, dtype=np.float32)[:, None]
    u, v, depth = (a * x + (b * y + c) for a, b, c in now_to_last.astype(np.float32))
    ahead = depth > 1e-3
    u, v = u / np.where(ahead, depth, 1), v / np.where(ahead, depth, 1)
    inside = ahead & (u > -0.01) & (u < columns - 0.99) & (v > -0.01) & (v < rows - 0.99)
    moved = [cv2.remap(m, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE) for m in last]
    return np.where(inside, np.array(moved, np.float32), now)


def _corrected(last_to_now: Array, last_light: Map, light: Map, lens: Lens) -> Array:
    """Add the turn that is left between two frames, since no head reports its pose exactly."""
    rows, columns = light.shape
    moved = carry_over(last_light[None], light[None], last_to_now)[0]
    window = cv2.createHanningWindow((columns, rows), cv2.CV_32F)
    shift, agreement = cv2.phaseCorrelate(moved, light.copy(), window)  # it writes to its inputs
    across, down = np.divide(shift, (columns, rows))
    if not (agreement > _LEAST_AGREEMENT and max(abs(across), abs(down)) < _MOST_CORRECTION):
        return last_to_now
    turn_rad = np.multiply((across, down), (lens.width_px, lens.height_px)) / lens.focal_px
    return homography(View(lens, 0.0, 0.0), View(lens, *turn_rad)) @ last_to_now
