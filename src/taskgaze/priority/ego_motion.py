"""Taking the head's own turns out of a video, so that only what moves in the world is left."""

import cv2
import numpy as np

from taskgaze.arrays import Array
from taskgaze.geometry.angles import head_axes
from taskgaze.geometry.view import View
from taskgaze.priority.grids import Map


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
