"""The camera that follows the walker, with its gaze and its beliefs painted on."""

from cmath import phase
from math import atan2, pi, radians

import cv2
import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View
from taskgaze.records import Gaze
from taskgaze.robot import Context
from taskgaze.worlds.avatar import Avatar
from taskgaze.worlds.colours import colours_for
from taskgaze.worlds.stage import Stage
from taskgaze.worlds.walk.plan import CIRCLE, INK, Canvas
from taskgaze.worlds.walk.street import Places
from taskgaze.worlds.walk.walker import Pose, Walker

_LENS = Lens(640, 400, radians(58))
_HEIGHT_M, _SKY = 3.0, "#cfe6f7"
_FROM_M, _AT_M = (-2.3, -4.4), (1.5, 0.5)  # along and across the pavement from the walker
_PICTURES_A_STEP = 3
_BEAM_M = 7.0  # a ray that misses the ground is drawn this long


class OutsideCamera:
    """Films each step in a few pictures."""

    def __init__(self, stage: Stage, walker: Walker, context: Context) -> None:
        self._stage, self._walker, self._context = stage, walker, context
        self._avatar = Avatar(stage)

    def film(self, gaze: Gaze, head_rad: tuple[float, float]) -> list[Image]:
        """Return pictures of the last step, during which the head turned to `head_rad`."""
        before, after = self._walker.path[-2:]
        self._avatar.set_joints(head_pan=head_rad[0], head_tilt=head_rad[1])
        pictures = []
        for share in np.linspace(0, 1, _PICTURES_A_STEP + 1)[1:].tolist():
            pose = Pose._make(a + share * (b - a) for a, b in zip(before, after, strict=True))
            gait_rad = None if before == after else pi * (self._walker.steps + share)
            self._avatar.place((pose.place.real, pose.place.imag), pose.yaw_rad, gait_rad)
            pictures.append(self._picture(pose, gaze, head_rad))
        self._avatar.hide()
        return pictures

    def _picture(self, pose: Pose, gaze: Gaze, head_rad: tuple[float, float]) -> Image:
        stand, subject = (
            self._walker.street.place(pose.along_m + along_m, pose.across_m / 2 + across_m)[0]
            for along_m, across_m in (_FROM_M, _AT_M)
        )
        tilt_rad = -atan2(_HEIGHT_M - 0.55, abs(subject - stand))
        view = View(_LENS, phase(subject - stand), tilt_rad, _HEIGHT_M)

        def to_pixels(places: Places, height_m: float = 0.0) -> Array:
            offsets = places - stand
            heights_m = np.full(len(offsets), height_m)
            return view.pixels_of_points(np.column_stack([offsets.real, offsets.imag, heights_m]))

        canvas = Canvas(self._stage.render(view, (stand.real, stand.imag), _SKY), to_pixels)
        canvas.shape(pose.place + 0.3 * CIRCLE, INK, opacity=0.15)  # its shadow
        before, after = self._walker.path[-2:]
        canvas.beliefs(gaze, before, opacity=0.12, line_px=1)
        colour = colours_for(gaze.bids).get(gaze.winner, INK)
        patch = after.from_base(self._patch(head_rad))
        eye_px = to_pixels(np.array([pose.place]), self._context.head.height_m)
        beam_px = np.nan_to_num(np.vstack([eye_px, to_pixels(patch)])).astype(np.float32)
        canvas.polygon(cv2.convexHull(beam_px)[:, 0].astype(float), colour, opacity=0.16)
        canvas.shape(patch, colour, opacity=0.18, line_px=2)
        return canvas.rgb

    def _patch(self, head_rad: tuple[float, float]) -> Places:
        """Return the corners of the ground that the eye takes in, in the walker's frame."""
        lens = self._context.camera.lens
        corners_px = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * 2 * lens.centre_px
        rays = View(lens, *head_rad).rays(corners_px)
        height_m = self._context.head.height_m
        reach_m = height_m / np.maximum(-rays[:, 2], height_m / _BEAM_M)
        return np.asarray(reach_m * (rays[:, :2] @ (1, 1j)), complex)
