"""`curve-tracing`: which end is joined to the fixation point (Roelfsema et al. 1998).

Attention spreads along the curve while the eye stays still. It moves one receptive field at a
time, and uses smaller fields where another curve is near, so the time grows with both.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import map_coordinates

from taskgaze.arrays import Array, Image
from taskgaze.priority.grids import Map
from taskgaze.priority.matching import correlation
from taskgaze.priority.protocols import Target
from taskgaze.search.protocols import Look, Mask, Scene, Verdict
from taskgaze.settings import Settings

SACCADE_S = 0.25  # to programme one
MARKER_S = 0.1  # to find a marker first, which is a routine of its own
_FIELD_S, _FIELDS_DEG = 0.05, (0.5, 3.0)
_STEP_PX, _AHEAD_DEG, _AHEAD_HALF_WIDTHS = 2.0, 1.4, 8
_TURNS_RAD = np.radians(np.arange(-45, 46, 3))
_BENDS_RAD, _SAMPLES = np.linspace(-1.2, 1.2, 9), 12  # of the arcs that are tried, end to end
_TURN_COST, _BEND_COST = 0.6, 0.05  # in ink, for a radian; they carry attention over a crossing
_ON_INK = 0.4
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_LEAST_CONTRAST = 12


@dataclass(frozen=True)
class Tracing:
    """A curve, in the order in which attention reached it.

    Attributes:
        points_px: (n, 2) x and y, from the start to the far end.
        reached_s: (n,) when each was reached.
        curve: Its pixels.
    """

    points_px: Array
    reached_s: Array
    curve: Mask


def trace(rgb: Image, start_px: Array, degree_px: float) -> Tracing:
    """Follow a line on a plain background from that point, to the farther of its ends."""
    contrast = cv2.absdiff(rgb, np.full_like(rgb, np.median(rgb[::4, ::4], axis=(0, 1)))).max(2)
    drawn = (contrast > max(int(contrast.max()) // 4, _LEAST_CONTRAST)).astype(np.uint8)
    ink, half_width_px = _ridges(drawn)
    ahead_px = max(_AHEAD_DEG * degree_px, _AHEAD_HALF_WIDTHS * half_width_px)

    around_rad = np.radians(np.arange(0, 360, 3))
    exits = _ink_along(ink, start_px, around_rad, 1.5 * ahead_px).mean(axis=2)[len(_BENDS_RAD) // 2]
    first_rad = around_rad[exits.argmax()]
    second_rad = around_rad[(exits * (np.cos(around_rad - first_rad) < 0)).argmax()]
    ways = [_follow(ink, start_px, each, ahead_px) for each in (first_rad, second_rad)]
    points_px = max(ways, key=len)

    own = np.zeros_like(drawn)
    lines = [each.round().astype(np.int32) for each in ways]
    cv2.polylines(own, lines, False, 1, round(ahead_px))
    _, pieces = cv2.connectedComponents(drawn)
    columns, rows = np.clip(points_px.round().astype(int), 0, np.subtract(drawn.shape[::-1], 1)).T
    curve = (own & drawn).astype(bool) & np.isin(pieces, pieces[rows, columns])
    clear = ((drawn == 0) | curve).astype(np.uint8)
    clearance_px = cv2.distanceTransform(clear, cv2.DIST_L2, 3)[rows, columns].astype(float)
    fields = _STEP_PX / degree_px / np.clip(clearance_px / degree_px, *_FIELDS_DEG)
    return Tracing(points_px, _FIELD_S * (fields.cumsum() - fields[0]), curve)


def _ridges(drawn: Image) -> tuple[Map, float]:
    """Return ink that is 1 along the middle of a usual line, and half of that line's width."""
    thick = cv2.dilate(drawn, _NEIGHBOURS, borderType=cv2.BORDER_REPLICATE)
    depths_px = np.minimum(cv2.distanceTransform(thick, cv2.DIST_L2, 5), max(drawn.shape))
    depths_px = cv2.GaussianBlur(depths_px, (0, 0), 1.0)
    middles_px = depths_px[(depths_px == cv2.dilate(depths_px, _NEIGHBOURS)) & (drawn > 0)]
    half_width_px = float(np.quantile(middles_px, 0.25)) if len(middles_px) else 1.0
    # A crossing is deeper than a line, and must not draw attention for that.
    return np.minimum(depths_px / (0.8 * half_width_px), 1, dtype=np.float32), half_width_px


def _ink_along(ink: Map, from_px: Array, headings_rad: Array, length_px: float) -> Array:
    """Return the (bends, headings, samples) ink on arcs that leave a point."""
    along = np.linspace(0, 1, _SAMPLES + 1)[1:]
    chords_rad = headings_rad[:, None] + _BENDS_RAD[:, None, None] * along / 2
    places = [from_px[1] + length_px * along * np.sin(chords_rad)]
    places.append(from_px[0] + length_px * along * np.cos(chords_rad))
    return np.asarray(map_coordinates(ink, places, order=1), float)


def _follow(ink: Map, start_px: Array, heading_rad: float, ahead_px: float) -> Array:
    """Step along the smoothest inked arc, until the ink ends or it runs along its own track."""
    points_px, first_visits, bend_rad = [start_px], dict[tuple[float, ...], int](), 0.0
    while True:
        here_px, step = points_px[-1], len(points_px)
        inks = _ink_along(ink, here_px, heading_rad + _TURNS_RAD, ahead_px)
        costs = (
            _TURN_COST * np.abs(_TURNS_RAD) + _BEND_COST * np.abs(_BENDS_RAD - bend_rad)[:, None]
        )
        fits = np.minimum.accumulate(inks, axis=2).mean(axis=2) - costs  # a gap ends an arc
        bend, turn = np.unravel_index(fits.argmax(), fits.shape)
        bend_rad = float(_BENDS_RAD[bend])
        heading_rad += float(_TURNS_RAD[turn]) + bend_rad * _STEP_PX / ahead_px
        cell = (*(here_px // (2 * _STEP_PX)), np.degrees(heading_rad) % 180 // 15)
        if inks[bend, turn, :3].min() < _ON_INK or step - first_visits.setdefault(cell, step) > 8:
            return np.array(points_px)
        points_px.append(here_px + _STEP_PX * np.array([np.cos(heading_rad), np.sin(heading_rad)]))


class CurveTracing:
    """Traces from the start, or from the marker that a template shows, and looks at the end."""

    targets = ("none", "template")
    working_pixels = 1024 * 768

    def __init__(self, settings: Settings, target: Target) -> None:
        pass

    def looks(self, scene: Scene, count: int) -> Iterator[Look]:
        from_px, waited_s = scene.start_px, SACCADE_S
        if scene.template is not None:
            match = correlation(scene.rgb, scene.template)
            away_px = np.linalg.norm(scene.cells_px(match.shape) - from_px, axis=2)
            match[away_px < max(scene.template.shape) / 2] = -1  # the cue may be at the start too
            from_px, waited_s = scene.peak_px(match), waited_s + MARKER_S
        traced = trace(scene.rgb, from_px, scene.degree_px)
        priority, has_curve = traced.curve.astype(np.float32), len(traced.points_px) > 1
        verdict, region = (Verdict.FOUND, traced.curve) if has_curve else (Verdict.NOT_HERE, None)
        (start_x, start_y), (end_x, end_y) = scene.start_px.tolist(), traced.points_px[-1].tolist()
        yield Look(start_x, start_y, waited_s + float(traced.reached_s[-1]), priority)
        for _ in range(count - 1):
            yield Look(end_x, end_y, SACCADE_S, priority, verdict, region)
