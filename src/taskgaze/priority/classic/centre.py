"""The baseline that ignores the image: people look near the middle."""

from typing import cast

import numpy as np
from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map, cell_centres, grid_of
from taskgaze.priority.protocols import Target
from taskgaze.settings import Settings


class CentreSettings(Settings):
    """What `centre` takes."""

    sd_across: float = Field(0.24, ge=0.02, le=10, description="As a share of the width.")
    sd_down: float = Field(0.21, ge=0.02, le=10, description="As a share of the height.")


class Centre:
    """A Gaussian that is stretched with the image."""

    Settings = CentreSettings

    def __init__(self, settings: CentreSettings, target: Target) -> None:
        self._settings = settings

    def evidence(self, rgb: Image) -> Map:
        rows, columns = grid_of(rgb.shape, 160 * 120)
        down = (cell_centres(rows)[:, None] - 0.5) / self._settings.sd_down
        across = (cell_centres(columns) - 0.5) / self._settings.sd_across
        return cast(Map, np.exp(-0.5 * (down**2 + across**2)))
