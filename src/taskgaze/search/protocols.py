"""What a searcher is given and what it returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array, Image
from taskgaze.errors import InputError
from taskgaze.priority.grids import Map, to_pixels

Mask = NDArray[np.bool_]  # of any size; like a map, it covers the whole image


class Verdict(Enum):
    """What a searcher answers."""

    FOUND = "found"
    NOT_HERE = "not here"


@dataclass(frozen=True, eq=False)
class Scene:
    """One image to search, at the size at which the searcher works.

    Attributes:
        rgb: The image.
        degree_px: The size of one degree of visual angle.
        start_px: The x and y of the first fixation.
        template: The picture of the target, if there is one, at the image's scale.
    """

    rgb: Image
    degree_px: float
    start_px: Array
    template: Image | None = None

    @property
    def sought(self) -> Image:
        """The template, for a model that cannot do without one."""
        if self.template is None:
            raise InputError("This model needs a template.")
        return self.template

    def cells_px(self, grid: tuple[int, ...]) -> Array:
        """Return the (rows, columns, 2) x and y of the cells of a map of that shape."""
        return to_pixels(np.indices(grid[:2], float)[::-1].transpose(1, 2, 0), grid, self.rgb.shape)

    def peak_px(self, priority: Map) -> Array:
        """Return where a map of any size is highest."""
        cell = np.array(np.unravel_index(priority.argmax(), priority.shape)[::-1], float)
        return to_pixels(cell, priority.shape, self.rgb.shape)


@dataclass(frozen=True, eq=False)
class Trail:
    """A scene, and the (n, 2) places that have been fixated in it; the last is the present one."""

    scene: Scene
    points_px: Array

    @cached_property
    def gaze_px(self) -> Array:
        """Where the eye is."""
        return np.array(self.points_px[-1])

    def then(self, point_px: Array) -> "Trail":
        """Return the trail after a saccade, which cannot leave the image."""
        inside_px = np.clip(point_px, 0, np.subtract(self.scene.rgb.shape[1::-1], 1))
        return Trail(self.scene, np.vstack([self.points_px, inside_px]))


@dataclass(frozen=True, eq=False)
class Look:
    """One fixation of a search.

    Attributes:
        x_px: Where it is, from the left.
        y_px: And from the top.
        duration_s: How long it lasts.
        priority: The map as of this fixation, before inhibition.
        verdict: What the searcher would answer now, if it is ready to.
        region: What is attended, from a model that selects regions.
    """

    x_px: float
    y_px: float
    duration_s: float
    priority: Map
    verdict: Verdict | None = None
    region: Mask | None = None

    def region_box_px(self, shape: tuple[int, ...]) -> list[float] | None:
        """Return the region's left, top, width and height in an image of that shape."""
        if self.region is None or not len(cells := np.argwhere(self.region)):
            return None
        cell_px = np.divide(shape[:2], self.region.shape)
        corner_px, size_px = cells.min(axis=0) * cell_px, (np.ptp(cells, axis=0) + 1) * cell_px
        return [round(float(each), 1) for each in (*corner_px[::-1], *size_px[::-1])]


class Searcher(Protocol):
    """Looks for a target. It is built as `Class(settings, target)`.

    Its class lists the kinds of target that it takes in `targets`. If it has `working_pixels`,
    larger images are shrunk to that many first.
    """

    def looks(self, scene: Scene, count: int) -> Iterator[Look]:
        """Yield that many fixations, the start first, carrying on past any verdict."""
