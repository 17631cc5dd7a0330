"""`iconic`: the coarse-to-fine match of Rao, Zelinsky, Hayhoe and Ballard (2002)."""

from typing import cast

import cv2
import numpy as np
from pydantic import Field

from taskgaze.arrays import Array, Image
from taskgaze.priority.grids import Map, resize
from taskgaze.priority.images import read_image
from taskgaze.priority.protocols import Target
from taskgaze.search.category import category_of
from taskgaze.search.filter_bank import A_SCALE, SCALES, coarsest_sd, icon, responses
from taskgaze.search.guided import CategorySettings, peak
from taskgaze.search.inhibition import Tags, is_on_peak
from taskgaze.search.loop import LoopSearcher, Parts
from taskgaze.search.protocols import Scene, Trail, Verdict
from taskgaze.settings import RelativePath

# Distances are squared, over the icon's own squared length: 1 is the distance to a blank field.
_TEMPERATURES = (0.5, 0.2, 0.06)
_BLANK = 0.3  # the share of the icon's contrast below which a place holds no object
_RECOGNISED = 0.25
_REMEMBERED_OBJECTS = 6


class IconicSettings(CategorySettings):
    """What `iconic` takes."""

    preview: RelativePath | None = Field(None, description="An earlier view of the same scene.")


class Iconic(LoopSearcher):
    """Each saccade leaves after one more scale is matched, for a cooler average of the matches.

    The objects of a preview were matched at every scale, so one that is remembered needs one.
    """

    Settings = IconicSettings
    targets = ("text", "template")

    def __init__(self, settings: IconicSettings, target: Target) -> None:
        self._category = category_of(target, settings.category)
        self._preview = read_image(settings.preview) if settings.preview else None

    def parts(self, scene: Scene) -> Parts:
        template = self._category.picture if self._category else scene.sought
        stages = list(map(_boltzmann, _distances(scene.rgb, template), _TEMPERATURES))
        recognised = _boltzmann(np.array(_RECOGNISED), _TEMPERATURES[-1])
        finest = stages[-1]
        if self._preview is not None:
            recalled = _recall(resize(self._preview, scene.rgb.shape), template)
            stages = [recalled, *stages] if recalled.max() > recognised else stages
        averaged = range(len(stages) - SCALES + 1, len(stages))  # counted in fixations

        def select(priority: Map, trail: Trail) -> Array:
            if len(trail.points_px) not in averaged or not priority.any():
                return peak(priority, trail)
            return np.tensordot(priority / priority.sum(), scene.cells_px(priority.shape), 2)

        def decide(_priority: Map, trail: Trail) -> Verdict | None:
            return (
                Verdict.FOUND if finest.max() > recognised and is_on_peak(finest, trail) else None
            )

        return Parts(
            guide=lambda _, trail: stages[min(len(trail.points_px), len(stages)) - 1],
            decide=decide,
            inhibit=Tags(only_peaks=True),
            select=select,
        )


def _distances(rgb: Image, template: Image) -> Map:
    """Return each object's distance from the icon over the coarsest 1, 2 and 3 scales."""
    sought = icon(template).reshape(SCALES, A_SCALE, 1, 1)
    found = responses(rgb, coarsest_sd(template))
    found = found.reshape(SCALES, A_SCALE, *found.shape[1:])
    lengths = (sought**2).sum(axis=1).cumsum(axis=0) + np.float32(1e-5)
    distances = ((found - sought) ** 2).sum(axis=1).cumsum(axis=0) / lengths
    usual = np.median(found[0, :, ::4, ::4], axis=(1, 2), keepdims=True)
    is_blank = np.linalg.norm(found[0] - usual, axis=0) < _BLANK * np.linalg.norm(sought[0] - usual)
    return np.where(is_blank, np.float32(np.inf), distances)


def _boltzmann(distances: Map, temperature: float) -> Map:
    return cast(Map, np.exp(-distances / temperature, dtype=np.float32))


def _recall(preview: Image, template: Image) -> Map:
    """Match against the few objects that stood out most in the preview, and nothing else."""
    sd_cells = coarsest_sd(template)
    coarse = responses(preview, sd_cells)[:A_SCALE]
    contrast = np.linalg.norm(coarse - np.median(coarse, axis=(1, 2), keepdims=True), axis=0)
    contrast, remembered = cv2.GaussianBlur(contrast, (0, 0), sd_cells), np.zeros_like(contrast)
    for _ in range(_REMEMBERED_OBJECTS):
        place = cv2.minMaxLoc(contrast)[3]
        cv2.circle(remembered, place, round(3 * sd_cells), 1, cv2.FILLED)
        cv2.circle(contrast, place, round(5 * sd_cells), 0, cv2.FILLED)
    return cast(Map, remembered * _boltzmann(_distances(preview, template)[-1], _TEMPERATURES[-1]))
