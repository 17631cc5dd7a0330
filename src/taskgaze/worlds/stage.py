"""A PyBullet scene of plain coloured shapes, and pictures of it that match `Lens` exactly."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from taskgaze.arrays import Image
from taskgaze.errors import needs_extra
from taskgaze.geometry.view import View
from taskgaze.worlds.colours import to_rgb
from taskgaze.worlds.meshes import Mesh

_NEAR_M, FAR_M = 0.1, 80.0
_SUN = (-3.0, 4.0, 9.0)
OFFSTAGE_M = (0.0, 0.0, -10 * FAR_M)


@contextmanager
def _no_banner() -> Iterator[None]:
    """Silence the line that PyBullet's C code prints on import."""
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)


class Stage:
    """One simulator with no window. Any PyBullet function can be called on it, by its own name."""

    def __init__(self) -> None:
        with needs_extra("sim", "A rendered world"), _no_banner():
            import pybullet
        self._pybullet = pybullet
        self._client = pybullet.connect(pybullet.DIRECT)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._pybullet, name)
        return partial(found, physicsClientId=self._client) if callable(found) else found

    def add(
        self, mesh: Mesh, colour: str, at_m: Sequence[float] = (0, 0, 0), yaw_rad: float = 0.0
    ) -> int:
        """Place a shape, coloured `#rrggbb`, and return its body."""
        shape = self.createVisualShape(
            self.GEOM_MESH,
            vertices=mesh.vertices_m.tolist(),
            normals=mesh.normals.tolist(),
            indices=mesh.triangles.ravel().tolist(),
            rgbaColor=rgba(colour),
        )
        body: int = self.createMultiBody(baseVisualShapeIndex=shape)
        self.move(body, at_m, yaw_rad)
        return body

    def move(self, body: int, to_m: Sequence[float], yaw_rad: float = 0.0) -> None:
        """Put a body somewhere; `OFFSTAGE_M` hides it."""
        turn = 0.0, 0.0, np.sin(yaw_rad / 2), np.cos(yaw_rad / 2)
        self.resetBasePositionAndOrientation(body, to_m, turn)

    def render(self, view: View, base_m: ArrayLike = (0, 0), sky: str | None = None) -> Image:
        """Photograph the scene from above the (x, y) of `base_m`; the view's pan is from +x."""
        lens, (forward, _, up) = view.lens, view.axes
        eye_m = np.append(base_m, view.height_m)
        width_px, height_px = lens.width_px, lens.height_px
        projection = np.zeros((4, 4))  # column by column, as OpenGL has it
        projection[0, 0] = 2 * lens.focal_px / width_px
        projection[1, 1] = 2 * lens.focal_px / height_px
        # The renderer's axis meets the image at (W/2, H/2 − 1), half a pixel off each way.
        projection[2] = 1 / width_px, 1 / height_px, (FAR_M + _NEAR_M) / (_NEAR_M - FAR_M), -1
        projection[3, 2] = 2 * FAR_M * _NEAR_M / (_NEAR_M - FAR_M)
        _, _, pixels, depth, _ = self.getCameraImage(
            width_px,
            height_px,
            self.computeViewMatrix(eye_m, eye_m + forward, up),
            projection.ravel().tolist(),
            lightDirection=_SUN,
            lightAmbientCoeff=0.62,
            lightDiffuseCoeff=0.42,
            lightSpecularCoeff=0.0,
            flags=self.ER_NO_SEGMENTATION_MASK,
            renderer=self.ER_TINY_RENDERER,
        )
        # A PyBullet built without numpy returns flat tuples.
        with_alpha = np.asarray(pixels, np.uint8).reshape(height_px, width_px, 4)
        rgb = np.asarray(cv2.cvtColor(with_alpha, cv2.COLOR_RGBA2RGB), np.uint8)
        if sky:
            rgb[np.reshape(depth, (height_px, width_px)) > 1 - 1e-6] = to_rgb(sky)
        return rgb

    def close(self) -> None:
        """Release the simulator, if that is still to do."""
        if self.isConnected():
            self.disconnect()


def rgba(colour: str) -> list[float]:
    """Turn `#rrggbb` into PyBullet's form."""
    return [*(channel / 255 for channel in to_rgb(colour)), 1.0]
