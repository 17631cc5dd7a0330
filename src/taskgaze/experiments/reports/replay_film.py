"""A replay's video. With no outside view to show, it maps what the robot believed around it."""

from collections import deque
from math import inf

import cv2
import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array, Image
from taskgaze.experiments.reports.panels import compose
from taskgaze.experiments.reports.video import VideoWriter
from taskgaze.geometry.view import View
from taskgaze.recording import pictures
from taskgaze.recording.reader import Picture
from taskgaze.records import Gaze, Observation
from taskgaze.routines import Frame
from taskgaze.scenario import Scenario
from taskgaze.worlds.colours import colours_for, to_rgb

_SIZE_PX = np.array([640, 400])
_GRID_DEG = 30
_BACKGROUND, _GRID, _FAINT, _WHITE = (32, 36, 43), (58, 64, 74), (152, 160, 171), (255, 255, 255)
_WAITING_STEPS = 10  # over ROS, a picture is recorded a little before its step or after it


class ReplayFilm:
    """Films the steps that have a picture or, where there are none, a few steps a second."""

    def __init__(self, video: VideoWriter, scenario: Scenario) -> None:
        self._video, self._lens = video, scenario.camera.lens
        self._map = _DirectionMap(scenario)
        self._pictures: deque[Picture] = deque(maxlen=2 * _WAITING_STEPS + 1)
        self._steps: deque[tuple[Observation, Gaze, float]] = deque()
        self._filmed_s = -inf

    def add_picture(self, picture: Picture) -> None:
        """Take a picture, for the step with its stamp."""
        self._pictures.append(picture)

    def add_step(self, seen: Observation, gaze: Gaze, time_s: float) -> None:
        """Take a step, which the video shows from `time_s`."""
        self._steps.append((seen, gaze, time_s))
        if len(self._steps) > _WAITING_STEPS:
            self._film(*self._steps.popleft())

    def finish(self) -> None:
        """Film the steps that are still waiting."""
        while self._steps:
            self._film(*self._steps.popleft())

    def _film(self, seen: Observation, gaze: Gaze, time_s: float) -> None:
        same = (each.jpeg for each in self._pictures if abs(each.stamp_s - seen.stamp_s) < 1e-4)
        rgb = pictures.from_jpeg(next(same, b""))
        # Where pictures are about, wait longer for one before filming a step without.
        periods = 0.1 if rgb is not None else 2.5 if self._pictures else 0.9
        if time_s - self._filmed_s < periods / pictures.RATE_HZ:
            return
        self._filmed_s = time_s
        sensed: Frame | Observation = seen
        if rgb is not None:
            rgb = np.asarray(cv2.resize(rgb, (self._lens.width_px, self._lens.height_px)), np.uint8)
            sensed = Frame(rgb, seen.stamp_s, seen.pan_rad, seen.tilt_rad)
        self._video.add(compose(self._map.draw(seen, gaze, rgb), sensed, gaze, self._lens), time_s)


class _DirectionMap:
    """Pan across and tilt up, over all that the head can see: the view, the goal and the tracks."""

    def __init__(self, scenario: Scenario) -> None:
        self._lens = lens = scenario.camera.lens
        low_rad, high_rad = np.transpose(scenario.head.limits_rad)
        self._centre_rad = (low_rad + high_rad) / 2
        span_rad = high_rad - low_rad + (lens.hfov_rad, lens.vfov_rad)
        self._px_per_rad = float(min(0.95 * _SIZE_PX / span_rad))
        self._corners_px = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * lens.centre_px * 2
        self._blank: Image = np.full((*_SIZE_PX[::-1], 3), _BACKGROUND, np.uint8)
        for angle_deg in range(-360, 361, _GRID_DEG):
            u_px, v_px = self._place(np.radians([angle_deg, angle_deg])).tolist()
            cv2.line(self._blank, (u_px, 0), (u_px, int(_SIZE_PX[1])), _GRID)
            cv2.line(self._blank, (0, v_px), (int(_SIZE_PX[0]), v_px), _GRID)
            if 0 < u_px < _SIZE_PX[0] - 40:
                _write(self._blank, str(angle_deg), (u_px + 3, int(_SIZE_PX[1]) - 6), _FAINT)
            if v_px < _SIZE_PX[1] - 20:
                _write(self._blank, str(angle_deg), (4, v_px - 4), _FAINT)
        _write(self._blank, "pan and tilt, in degrees", (470, 16), _FAINT)

    def draw(self, seen: Observation, gaze: Gaze, rgb: Image | None) -> Image:
        canvas = self._blank.copy()
        aims_rad = View(self._lens, 0.0, seen.tilt_rad).aims_rad(self._corners_px)
        outline_px = self._place(aims_rad + np.array([seen.pan_rad, 0.0]))
        if rgb is not None:
            warp = cv2.getPerspectiveTransform(
                self._corners_px.astype(np.float32), outline_px.astype(np.float32)
            )
            size_px = canvas.shape[1], canvas.shape[0]
            cv2.warpPerspective(rgb, warp, size_px, canvas, borderMode=cv2.BORDER_TRANSPARENT)
        cv2.polylines(canvas, [outline_px], True, _WHITE, 1, cv2.LINE_AA)
        colours = colours_for([*gaze.bids, *(track.label for track in gaze.tracks)])
        for track in gaze.tracks:
            u_px, v_px = self._place(np.array([track.pan_rad, track.tilt_rad])).tolist()
            spread_px = 2 * np.sqrt(np.diag(track.covariance_rad2)) * self._px_per_rad
            axes_px = np.clip(spread_px, 3, _SIZE_PX).astype(int).tolist()
            colour = to_rgb(colours[track.label])
            cv2.ellipse(canvas, (u_px, v_px), axes_px, 0, 0, 360, colour, 2, cv2.LINE_AA)
        goal_px = self._place(np.array([gaze.pan_rad, gaze.tilt_rad])).tolist()
        cv2.drawMarker(canvas, goal_px, _WHITE, cv2.MARKER_CROSS, 14, 2)
        return canvas

    def _place(self, aims_rad: Array) -> NDArray[np.int32]:
        places_px = _SIZE_PX / 2 - (aims_rad - self._centre_rad) * self._px_per_rad
        return np.asarray(np.rint(places_px), np.int32)


def _write(canvas: Image, text: str, at_px: tuple[int, int], colour: tuple[int, int, int]) -> None:
    cv2.putText(canvas, text, at_px, cv2.FONT_HERSHEY_SIMPLEX, 0.4, colour, 1, cv2.LINE_AA)
