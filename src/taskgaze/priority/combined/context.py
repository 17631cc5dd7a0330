"""Scene context: from the gist of a scene to the height at which a target is likely to be."""

from typing import cast

import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.filters import intensity
from taskgaze.priority.grids import Map, Shape, cell_centres, resize
from taskgaze.priority.steerable import band_amplitudes

WINDOWS = 8
GIST_LENGTH = 4 * 6 * WINDOWS**2


def gist(rgb: Image) -> Map:
    """Return the amplitudes at 4 scales and 6 orientations, pooled in 8 × 8 windows."""
    light = intensity(resize(rgb, (96, 96)).transpose(2, 0, 1).astype(np.float32))
    bands = band_amplitudes(light, scales=4, orientations=6)
    pooled = bands.reshape(len(bands), WINDOWS, -1, WINDOWS, 96 // WINDOWS).mean(axis=(2, 4))
    roots = np.sqrt(pooled.ravel())
    return cast(Map, roots / max(float(np.linalg.norm(roots)), 1.0))


def stripe(height: float, sd: float, grid: Shape) -> Map:
    """Return a Gaussian about a horizontal line, at a height from 0 at the top to 1."""
    profile = np.exp(-0.5 * np.minimum(((cell_centres(grid[0]) - height) / sd) ** 2, 100))
    return cast(Map, profile[:, None].repeat(grid[1], axis=1))
