"""The walk from pixels: a narrow eye on a pan-tilt head."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from taskgaze.arrays import Image
from taskgaze.geometry.view import View
from taskgaze.robot import Context
from taskgaze.routines import Frame
from taskgaze.worlds.protocols import Command, Mode
from taskgaze.worlds.stage import Stage
from taskgaze.worlds.walk.outside import OutsideCamera
from taskgaze.worlds.walk.scenery import Scenery
from taskgaze.worlds.walk.world import Walk, WalkSettings


class RenderedWalk(Walk):
    """A look is an RGB image, from which every behaviour takes what it can."""

    def __init__(self, settings: WalkSettings, context: Context, mode: Mode) -> None:
        super().__init__(settings, context, mode)
        self.stage = Stage()
        self._scenery = Scenery(self.stage, self.walker.street, context.rng)

    def look(self) -> Frame:
        pose, (pan_rad, tilt_rad) = self.walker.path[-1], self.head_rad
        lens, height_m = self.context.camera.lens, self.context.head.height_m
        view = View(lens, pose.yaw_rad + pan_rad, tilt_rad, height_m)
        rgb = self.stage.render(view, (pose.place.real, pose.place.imag))
        return Frame(rgb, self.stamp_s, pan_rad, tilt_rad, self.walker.odometry)

    def advance(self, command: Command) -> float:
        reward = super().advance(command)
        for piece in np.flatnonzero(self.walker.picked_at_step == self.walker.steps).tolist():
            self._scenery.pick_up(piece)
        self._scenery.follow(self.walker.path[-1].place)
        return reward

    def film(self) -> Sequence[Image]:
        return self._outside.film(self.gaze, self.head_rad) if self.gaze else []

    def close(self) -> None:
        self.stage.close()

    @cached_property
    def _outside(self) -> OutsideCamera:
        return OutsideCamera(self.stage, self.walker, self.context)
