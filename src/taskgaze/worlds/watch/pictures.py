"""The room from above for the video, and everyone's bearing over time for the report."""

from collections.abc import Mapping, Sequence
from math import sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from taskgaze.arrays import Array, Image
from taskgaze.geometry.view import View
from taskgaze.records import Gaze
from taskgaze.worlds.colours import colours_for
from taskgaze.worlds.walk.plan import CIRCLE, INK, Canvas
from taskgaze.worlds.watch.cast import Cast
from taskgaze.worlds.watch.crowd import WALL_M

_SIZE_PX, _MARGIN_M = (640, 400), 0.7
_OUTSIDE, _FLOOR, _DOOR, _MISSED = (228, 231, 235), "#ffffff", "#6b5a4c", "#d81e1e"
_LEAST_HALF_RAD, _MOST_HALF_RAD = 0.012, 0.8


def plan(cast: Cast, view: View, gaze: Gaze, places: Array, missed: NDArray[np.bool_]) -> Image:
    """Draw the view, each belief as a band along the wall, and the people; the missed in red."""
    middle = np.exp(1j * np.mean(cast.bearings_rad))
    behind_m = -WALL_M * min(np.cos(np.ptp(cast.bearings_rad) / 2), 0.0)
    px_per_m = _SIZE_PX[1] / (WALL_M + behind_m + 2 * _MARGIN_M)
    centre = middle * (WALL_M - behind_m) / 2
    px_per_m = min(px_per_m, _SIZE_PX[0] / 2 / (WALL_M + _MARGIN_M))
    canvas = Canvas.from_above(_SIZE_PX, centre, px_per_m, float(np.angle(middle * -1j)))
    canvas.rgb[:] = _OUTSIDE
    canvas.shape(WALL_M * CIRCLE, _FLOOR)
    canvas.shape(_band(cast.door_rad, 0.09, WALL_M, WALL_M + 0.25), _DOOR)
    colours = colours_for(gaze.bids)
    wedge = _band(view.pan_rad, view.lens.hfov_rad / 2, 0.0, WALL_M)
    canvas.shape(wedge, colours.get(gaze.winner, INK), opacity=0.14, line_px=1)
    for track in gaze.tracks:
        half_rad = min(max(sqrt(track.covariance_rad2[0][0]), _LEAST_HALF_RAD), _MOST_HALF_RAD)
        opacity = 0.08 + 0.5 * sqrt(_LEAST_HALF_RAD / half_rad)
        canvas.shape(
            _band(track.pan_rad, half_rad, 2.2, WALL_M), colours.get(track.label, INK), opacity
        )
    for (bearing_rad, range_m), is_missed in zip(places, missed, strict=True):
        disc = range_m * np.exp(1j * bearing_rad) + 0.22 * CIRCLE
        canvas.shape(disc, _MISSED if is_missed else INK)
    canvas.shape(0.2 * CIRCLE, INK)
    return canvas.rgb


def _band(
    bearing_rad: float, half_rad: float, from_m: float, to_m: float
) -> NDArray[np.complex128]:
    arc = np.exp(1j * (bearing_rad + np.linspace(-half_rad, half_rad, 16)))
    return np.concatenate([from_m * arc, to_m * arc[::-1]])


def draw_bearings(
    period_s: float,
    views: Sequence[View],
    gazes: Sequence[Gaze],
    truth_rad: Array,
    missed: NDArray[np.bool_],
    axes: Axes,
    colours: Mapping[str, str],
) -> None:
    """Plot the band that the view sweeps, the people's bearings and the beliefs about them."""
    times_s = period_s * np.arange(len(gazes))
    pans_deg = np.degrees([view.pan_rad for view in views[: len(gazes)]])
    half_deg = np.degrees(views[0].lens.hfov_rad) / 2
    axes.fill_between(times_s, pans_deg - half_deg, pans_deg + half_deg, color="#dfe3e8", lw=0)
    for label in dict.fromkeys(track.label for gaze in gazes for track in gaze.tracks):
        beliefs = [
            (time_s, np.degrees(track.pan_rad))
            for time_s, gaze in zip(times_s, gazes, strict=True)
            for track in gaze.tracks
            if track.label == label
        ]
        colour = colours.get(label, INK)
        axes.plot(
            *np.transpose(beliefs), ".", color=colour, ms=3, alpha=0.35, mew=0, rasterized=True
        )
    truth_deg = np.degrees(truth_rad[: len(gazes), :, 0])
    if truth_deg.size:
        axes.plot(times_s, truth_deg, color=INK, lw=0.8)
        axes.plot(times_s, np.where(missed, truth_deg, np.nan), color=_MISSED, lw=2.2)
    axes.set(xlabel="time (s)", ylabel="bearing (°, left is up)")
