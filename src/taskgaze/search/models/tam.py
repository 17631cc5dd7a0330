"""`tam`: the Target Acquisition Model (Zelinsky 2008) and its categorical form (2013)."""

from typing import cast

import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map
from taskgaze.priority.protocols import Target
from taskgaze.search.category import Category, category_of
from taskgaze.search.filter_bank import coarsest_sd, icon, pooled_energies, responses, similarity
from taskgaze.search.guided import GuidedSearcher, GuidedSettings, Mapper
from taskgaze.search.inhibition import is_on_peak
from taskgaze.search.protocols import Scene, Trail, Verdict
from taskgaze.threads import one_blas_thread

_SHARPNESS = 2  # the power of the correlation, without which any clutter outweighs the target
_RECOGNISED = 0.85**_SHARPNESS
_SOFTNESS = 1 / 3  # of the boundary, in distances from it to the usual exemplar


class Tam(GuidedSearcher):
    """A target map of the blurred periphery, and saccades to the average of its active points."""

    retina, select = "transform", "averaging"

    def __init__(self, settings: GuidedSettings, target: Target) -> None:
        super().__init__(settings)
        self._category = category_of(target, settings.category)

    def mapper(self, scene: Scene) -> Mapper:
        return target_mapper(scene, self._category)

    def decide(self, priority: Map, trail: Trail) -> Verdict | None:
        recognised = priority.max() > _RECOGNISED and is_on_peak(priority, trail)
        return Verdict.FOUND if recognised else None


def target_mapper(scene: Scene, category: Category | None) -> Mapper:
    """Return what makes TAM's map: likeness to the template, or distance beyond a boundary."""
    if category:
        return lambda rgb: _beyond_boundary(rgb, category)
    template = scene.sought
    sought, sd_cells = icon(template), coarsest_sd(template)
    return lambda rgb: np.maximum(similarity(responses(rgb, sd_cells), sought), 0) ** _SHARPNESS


@one_blas_thread()
def _beyond_boundary(rgb: Image, category: Category) -> Map:
    """Return each place's distance beyond the category's boundary, softly held above 0."""
    weights, bias = category.boundary[:-1], category.boundary[-1]
    distances = np.tensordot(weights, pooled_energies(rgb), 1) + bias
    return cast(Map, _SOFTNESS * np.logaddexp(np.float32(0), distances / _SOFTNESS))
