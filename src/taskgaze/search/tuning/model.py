"""`selective-tuning`: the executive's nine steps, as the parts of a search.

The numbers in the comments are those of the steps in Rothenstein and Tsotsos (2006).
"""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from pydantic import Field

from taskgaze.arrays import Array, Image
from taskgaze.errors import InputError
from taskgaze.priority.grids import Map, resize
from taskgaze.priority.images import read_image
from taskgaze.priority.protocols import Target
from taskgaze.search.category import category_of
from taskgaze.search.guided import CategorySettings
from taskgaze.search.loop import LoopSearcher, Parts
from taskgaze.search.protocols import Mask, Scene, Trail, Verdict
from taskgaze.search.tuning import features
from taskgaze.search.tuning.beam import Beam, feed_forward
from taskgaze.settings import RelativePath

_DIMENSIONS = (*features.STILL, features.MOTION)
_NOISE = 0.02  # a weaker winner at the top is nothing
_EXHAUSTED = 0.2  # of the first winner
_CLEAR = 0.05  # a template has a feature if its mean is this high
_FRINGE = np.ones((5, 5), np.uint8)


class TuningSettings(CategorySettings):
    """What `selective-tuning` takes."""

    previous: RelativePath | None = Field(None, description="The frame before, for motion.")


class SelectiveTuning(LoopSearcher):
    """Attends to one region a cycle. Features are bound only in that region's pass zone."""

    Settings = TuningSettings
    targets = ("none", "text", "template")
    working_pixels = 640 * 480

    def __init__(self, settings: TuningSettings, target: Target) -> None:
        self._previous = read_image(settings.previous) if settings.previous else None
        self._words = (target.text or "").lower().replace(",", " ").split()
        self._picture: Image | None = None
        if not set(self._words) <= set(names := sum(_DIMENSIONS, ())):
            try:
                category = category_of(target, settings.category)
            except InputError as error:
                raise InputError(f"{error} This one also takes: {', '.join(names)}.") from error
            self._words, self._picture = [], category.picture if category else None
        if self._previous is None and set(self._words) & set(features.MOTION):
            raise InputError("Motion needs two frames; give the first as --set previous=FILE.")

    def parts(self, scene: Scene) -> Parts:
        maps = features.still_features(scene.rgb)  # 3: see the stimulus
        grid = maps["red"].shape
        template = scene.template if self._picture is None else self._picture
        # 1: put the target in working memory
        sought = self._words if template is None else _features_of(template, scene, grid)
        if self._previous is not None:
            moving = features.motion_features(self._previous, scene.rgb, grid)
            maps = {**maps, **moving} if sought else moving
        cycle = _Cycle(maps, sought)
        return Parts(
            guide=cycle.top_layer,
            decide=cycle.verify,
            region=cycle.region,
            inhibit=cycle.inhibit,
            select=cycle.attend,
        )


class _Cycle:
    """Steps 4 to 8, which step 9 repeats."""

    def __init__(self, maps: Mapping[str, Map], sought: Sequence[str]) -> None:
        self._maps, self._sought = maps, sought
        # 2: inhibit what is irrelevant. No unit codes a conjunction, so its rarest feature leads.
        leading = [min(sought, key=lambda name: _spread(maps[name]))] if sought else list(maps)
        self._inputs = [maps[name] for name in leading]
        self._open = np.ones_like(self._inputs[0])
        self._beam: Beam | None = None
        self._least = max(_NOISE, _EXHAUSTED * float(self._strongest()[-1].max()))

    def _strongest(self) -> list[Map]:
        pyramids = (feed_forward(each, self._open) for each in self._inputs)
        return max(pyramids, key=lambda layers: float(layers[-1].max()))

    def top_layer(self, _seen: Image, _trail: Trail) -> Map:
        return self._strongest()[-1]

    def attend(self, _priority: Map, trail: Trail) -> Array:
        beam = Beam.descend(self._strongest())  # 4 and 5: select at the top, and search down
        self._beam = beam if beam.pass_zone.any() else None
        if self._beam is None:
            return trail.gaze_px
        return np.mean(trail.scene.cells_px(self._open.shape)[beam.pass_zone], axis=0)

    def region(self) -> Mask | None:
        return self._beam.pass_zone if self._beam else None

    def verify(self, priority: Map, _trail: Trail) -> Verdict | None:
        if not self._sought:
            return None
        if priority.max() < self._least:
            return Verdict.NOT_HERE
        if self._beam is None:
            return None
        # 6 and 7: a second pass, in which the top sees the pass zone as if on a blank field
        gates = self._beam.pass_zone.astype(np.float32)
        refined = {n: float(feed_forward(m, gates)[-1].sum()) for n, m in self._maps.items()}
        return Verdict.FOUND if set(self._sought) <= set(_dominant(refined)) else None

    def inhibit(self, _priority: Map, _trail: Trail) -> Map:
        if self._beam:  # 8: close the pass zone
            self._open[cv2.dilate(self._beam.pass_zone.astype(np.uint8), _FRINGE) > 0] = 0
        return self._strongest()[-1]


def _spread(feature: Map) -> float:
    """Return how many places have the feature; 0 if none does, which settles the search."""
    top = feed_forward(feature)[-1]
    return float(top.sum() / top.max()) if top.max() > _NOISE else 0.0


def _dominant(responses: Mapping[str, float], least: float = 0.0) -> list[str]:
    """Return the strongest feature of each dimension, if it exceeds `least`."""
    winners = (max(names, key=lambda name: responses.get(name, 0.0)) for names in _DIMENSIONS)
    return [name for name in winners if responses.get(name, 0.0) > least]


def _features_of(template: Image, scene: Scene, grid: tuple[int, ...]) -> list[str]:
    """Name the features that a template clearly has, or failing any, its strongest."""
    shape = tuple(max(round(template.shape[i] * grid[i] / scene.rgb.shape[i]), 1) for i in (0, 1))
    planes = np.ascontiguousarray(resize(template, shape).transpose(2, 0, 1) / 255, np.float32)
    means = {name: float(m.mean()) for name, m in features.features_of_planes(planes).items()}
    return _dominant(means, _CLEAR) or [max(means, key=means.__getitem__)]
