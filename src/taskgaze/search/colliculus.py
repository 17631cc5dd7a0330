"""MASC's selection (Adeli, Vitu and Zelinsky 2017), on the surface of the superior colliculus.

A place z in the visual field, in degrees from the fovea, lies at w = ln(1 + z / A), stretched by
Bu and Bv (Ottes, Van Gisbergen and Eggermont 1986). Populations of one size in millimetres thus
average over more of the field, the farther out they are.
"""

from math import hypot

import cv2
import numpy as np

from taskgaze.arrays import Array
from taskgaze.priority.grids import Map, blur
from taskgaze.search.protocols import Trail

A_DEG, BU_MM, BV_MM = 3.0, 1.4, 1.8
VISUAL_SD_MM, MOTOR_SD_MM = 0.4, 0.6  # the two point images
_STEP_MM = 0.05

# Each colliculus is sampled beyond its own half of the field, so that populations on the vertical
# meridian are whole.
_W = np.arange(-1.6, 5.6, _STEP_MM) / BU_MM + 1j * np.arange(-4.6, 4.61, _STEP_MM)[:, None] / BV_MM
_FIELD_DEG = A_DEG * (np.exp(_W) - 1)


def collicular_winner(priority: Map, trail: Trail) -> Array:
    """Project the map, average it over both point images, and return the most active place."""
    scene, (rows, columns) = trail.scene, priority.shape
    height_px, width_px = scene.rgb.shape[:2]
    best, winner_px = -1.0, trail.gaze_px
    for side in (1, -1):
        x_px = trail.gaze_px[0] + side * scene.degree_px * _FIELD_DEG.real
        y_px = trail.gaze_px[1] + scene.degree_px * _FIELD_DEG.imag
        across, down = (x_px + 0.5) / width_px, (y_px + 0.5) / height_px
        cells = np.dstack([across * columns - 0.5, down * rows - 0.5]).astype(np.float32)
        projected = np.asarray(cv2.remap(priority, cells, None, cv2.INTER_LINEAR), np.float32)
        motor = blur(projected, hypot(VISUAL_SD_MM, MOTOR_SD_MM) / _STEP_MM)
        in_image = (np.abs(across - 0.5) < 0.5) & (np.abs(down - 0.5) < 0.5)
        motor[~in_image | (_FIELD_DEG.real < 0)] = -1
        if motor.flat[index := int(motor.argmax())] > best:
            best = float(motor.flat[index])
            winner_px = np.array([x_px.flat[index], y_px.flat[index]])
    return winner_px
