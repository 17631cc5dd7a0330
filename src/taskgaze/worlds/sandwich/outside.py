"""The camera across the table, with the avatar's gaze and the steps written on."""

from collections.abc import Mapping
from math import atan2, hypot, pi, radians

import cv2
import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View
from taskgaze.records import Gaze
from taskgaze.routines.kitchen.things import COLOURS, TABLE_M
from taskgaze.worlds.avatar import Avatar
from taskgaze.worlds.colours import colours_for, to_rgb
from taskgaze.worlds.meshes import box, lathe
from taskgaze.worlds.sandwich.scenery import pose
from taskgaze.worlds.stage import OFFSTAGE_M, Stage

_FROM_M = np.array([1.6, -0.55, 0.0])
_VIEW = View(Lens(600, 400, radians(58)), radians(157), radians(-26), 1.55)
_STANDING_EYE_M, _SHOULDER_DROP_M, _SHOULDER_OUT_M, _LIMB_M = 1.6, 0.22, 0.22, 0.33
_SHIRT, _WALL, _INK = "#e34d33", "#e4e8ee", "#16191e"
_CAPTION_PX = 30


class OutsideCamera:
    """Films the seated avatar, whose own arms swing in one plane and so give way to these."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self._avatar = stage, Avatar(stage)
        self._avatar.hide_arms()
        self._avatar.set_joints(left_hip=pi / 2, right_hip=pi / 2, left_knee=-1.3, right_knee=-1.3)
        upper = lathe([(0, -0.03), (0.045, 0), (0.038, _LIMB_M), (0, _LIMB_M + 0.03)], 8)
        lower = lathe([(0.032, 0), (0.022, _LIMB_M), (0, _LIMB_M)], 8)
        self._limbs = {
            side: (stage.add(upper, _SHIRT), stage.add(lower, COLOURS["hand"]))
            for side in ("left", "right")
        }
        for x_m, y_m in ((0.16, 0.58), (0.16, -0.58), (0.79, 0.58), (0.79, -0.58)):
            stage.add(box(0.05, 0.05, TABLE_M - 0.04), COLOURS["table"], (x_m, y_m, 0))

    def picture(self, eye: View, sway: complex, wrists_m: Mapping[str, Array], gaze: Gaze) -> Image:
        """Return the scene as it now stands."""
        eye_m = np.array([sway.real, sway.imag, eye.height_m])
        self._stage.move(self._avatar.body, (*eye_m[:2], eye.height_m - _STANDING_EYE_M))
        self._avatar.set_joints(head_pan=eye.pan_rad, head_tilt=eye.tilt_rad)
        for (side, limbs), out in zip(self._limbs.items(), (1, -1), strict=True):
            shoulder_m = eye_m + np.array([0, out * _SHOULDER_OUT_M, -_SHOULDER_DROP_M])
            wrist_m = wrists_m[side] + (0, 0, 0.02)
            elbow_m = _elbow_m(shoulder_m, wrist_m, out)
            self._aim(limbs[0], shoulder_m, elbow_m - shoulder_m)
            forearm = (wrist_m - elbow_m) / np.linalg.norm(wrist_m - elbow_m)
            self._aim(limbs[1], wrist_m - _LIMB_M * forearm, forearm)
        rgb = self._stage.render(_VIEW, _FROM_M[:2], _WALL)
        for body in (self._avatar.body, *self._limbs["left"], *self._limbs["right"]):
            self._stage.move(body, OFFSTAGE_M)
        _draw_gaze(rgb, eye, eye_m, colours_for(gaze.bids).get(gaze.winner, _INK))
        rgb[-_CAPTION_PX:] = to_rgb(_INK)
        for u_px, words in (
            (12, f"doing: {gaze.step}"),
            (280, f"recognised: {gaze.recognised_step}"),
        ):
            font, at_px = cv2.FONT_HERSHEY_SIMPLEX, (u_px, len(rgb) - 10)
            cv2.putText(rgb, words, at_px, font, 0.5, to_rgb(_WALL), 1, cv2.LINE_AA)
        return rgb

    def _aim(self, body: int, from_m: Array, along: Array) -> None:
        x, y, z = along
        pose(self._stage, body, from_m, (0, atan2(hypot(x, y), z), atan2(y, x)))


def _elbow_m(shoulder_m: Array, wrist_m: Array, out: int) -> Array:
    """Bend the arm outwards and down."""
    half_m, bend = (wrist_m - shoulder_m) / 2, np.array([-0.6, out, -0.35])
    bend -= half_m * (bend @ half_m) / (half_m @ half_m)
    bend *= np.sqrt(max(_LIMB_M**2 - float(half_m @ half_m), 0.0)) / np.linalg.norm(bend)
    elbow_m: Array = shoulder_m + half_m + bend
    return elbow_m


def _draw_gaze(rgb: Image, eye: View, eye_m: Array, colour: str) -> None:
    forward = eye.axes[0]
    reach_m = (eye.height_m - TABLE_M - 0.02) / max(-forward[2], 0.3)
    ends_m = eye_m + np.outer((0.13, reach_m), forward)
    start_px, end_px = np.nan_to_num(_VIEW.pixels_of_points(ends_m - _FROM_M)).astype(int).tolist()
    for ink, width_px in (("#ffffff", 4), (colour, 2)):
        cv2.line(rgb, start_px, end_px, to_rgb(ink), width_px, cv2.LINE_AA)
        cv2.circle(rgb, end_px, 9, to_rgb(ink), width_px, cv2.LINE_AA)
