"""Finding a camera's field of view, delay and mounting from how a still scene slides across it."""

from dataclasses import dataclass
from math import atan, degrees

import numpy as np
from scipy.optimize import least_squares

from taskgaze.arrays import Array
from taskgaze.cameras.protocols import CameraError
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View

MAX_DELAY_S = 2.0
MIN_SHARE_EXPLAINED = 0.8
MIN_FOCAL_WIDTHS = 0.1  # a shorter focal length would mean a view wider than 157°


@dataclass(frozen=True)
class Sweep:
    """What was seen while the head made small moves. It was at rest for the first frame.

    Attributes:
        frames_s: (f,) when each frame arrived.
        points_px: (f, n, 2) where each of n corners was in each frame.
        readings: (r, 3) times, with the head's pan and tilt.
    """

    frames_s: Array
    points_px: Array
    readings: Array

    def poses_rad(self, delay_s: float) -> Array:
        """Return the (f, 2) pose at each frame's capture, were this the delay."""
        times_s, *angles_rad = self.readings.T
        return np.stack([np.interp(self.frames_s - delay_s, times_s, a) for a in angles_rad], 1)


@dataclass(frozen=True)
class Calibration:
    """A sign of -1 means that the axis turns the opposite way to what was asked."""

    signs: tuple[int, int]
    hfov_deg: float
    delay_s: float
    error_px: float  # the median distance between a corner and where the fit puts it


def fit_motion(sweep: Sweep, lens: Lens, moved: tuple[bool, bool]) -> Calibration:
    """Fit a camera that turns about its own centre. Only the size of `lens` is used."""
    delay_s, px_per_rad = _rough_fit(sweep, moved)
    for axis, name in enumerate(("pan", "tilt")):
        along, across = abs(px_per_rad[axis, axis]), abs(px_per_rad[axis, 1 - axis])
        if moved[axis] and max(along, across) < MIN_FOCAL_WIDTHS * lens.width_px:
            raise CameraError(f"The picture does not move with {name}. Is the camera on the head?")
        if moved[axis] and across > along:
            raise CameraError(
                f"A {name} move slides the picture along the other axis. "
                "The pan and tilt motors are swapped, or the camera lies on its side."
            )
    # Turning left slides the scene right, and turning up slides it down: both are positive.
    signs = np.where(np.array(moved) & (np.diag(px_per_rad) < 0), -1, 1)

    def misses_px(parameters: Array) -> Array:
        fitted = Lens(lens.width_px, lens.height_px, parameters[0])
        views = [View(fitted, *pose) for pose in signs * sweep.poses_rad(parameters[1])]
        aims_rad = views[0].aims_rad(sweep.points_px[0])
        return np.ravel([view.pixels_of_aims(aims_rad) for view in views] - sweep.points_px)

    hfov_rad = 2 * atan(lens.width_px / 2 / np.abs(np.diag(px_per_rad)).max())
    best = least_squares(misses_px, [hfov_rad, delay_s], loss="soft_l1", diff_step=1e-4)
    return Calibration(
        signs=(int(signs[0]), int(signs[1])),
        hfov_deg=degrees(best.x[0]),
        delay_s=max(float(best.x[1]), 0.0),
        error_px=float(np.median(np.hypot(*best.fun.reshape(-1, 2).T))),
    )


def _rough_fit(sweep: Sweep, moved: tuple[bool, bool]) -> tuple[float, Array]:
    """Return the delay at which the picture's shift is most nearly linear in the pose.

    Also return that (2, 2) slope, from pan and tilt to u and v.
    """
    shifts_px = np.median(sweep.points_px - sweep.points_px[0], axis=1)
    shifts_px -= shifts_px.mean(axis=0)
    fits = []
    for delay_s in np.arange(0.005, MAX_DELAY_S, 0.01):
        poses_rad = sweep.poses_rad(float(delay_s)) * moved
        poses_rad -= poses_rad.mean(axis=0)
        slope = np.linalg.lstsq(poses_rad, shifts_px, rcond=None)[0]
        fits.append((np.square(poses_rad @ slope - shifts_px).sum(), float(delay_s), slope))
    unexplained, best_delay_s, best_slope = min(fits, key=lambda each: each[0])
    if unexplained >= (1 - MIN_SHARE_EXPLAINED) * np.square(shifts_px).sum():
        raise CameraError(
            "The picture does not follow the head. Check that the camera is on the head, that "
            f"the scene is still, and that frames arrive within {MAX_DELAY_S:g} s."
        )
    return best_delay_s, best_slope
