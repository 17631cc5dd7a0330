"""`ccf`: category-consistent features (Yu, Maxfield and Zelinsky 2016; Yu et al. 2019)."""

from collections.abc import Iterable
from typing import cast

import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map, resize
from taskgaze.priority.protocols import Target
from taskgaze.search.category import category_of
from taskgaze.search.deep import resnet
from taskgaze.search.guided import GuidedSearcher, Mapper
from taskgaze.search.protocols import Scene

_EXEMPLAR_SIDES_PX = (96, 128)
_FREQUENT, _CONSISTENT = 0.75, 0.5  # quantiles: of all features, then of the frequent ones


class Ccf(GuidedSearcher):
    """Looks where the features are that a category's exemplars have both often and always.

    The exemplars of a template are its mirror images at two sizes.
    """

    Settings = resnet.ClassifierSettings
    working_pixels = resnet.WORKING_PIXELS

    def __init__(self, settings: resnet.ClassifierSettings, target: Target) -> None:
        super().__init__(settings)
        self._category = category_of(target, settings.category)
        self._network = resnet.load_classifier(settings.backbone)

    def mapper(self, scene: Scene) -> Mapper:
        network, known = self._network, self._category
        weights = known.consistent if known else consistent_features(network, [scene.sought])

        def matches(rgb: Image) -> Map:
            activity = np.tensordot(weights, np.sqrt(network.features(rgb, resnet.LAST)), 1)
            return resnet.centred(activity - np.median(activity))

        return matches


def consistent_features(network: resnet.Classifier, exemplars: Iterable[Image]) -> Map:
    """Return the signal-to-noise ratio of the frequent features that have a high one, else 0."""
    views = (
        np.ascontiguousarray(resize(each, (side_px, side_px))[:, ::mirror])
        for each in exemplars
        for side_px in _EXEMPLAR_SIDES_PX
        for mirror in (1, -1)
    )
    activity = np.sqrt([network.features(view, resnet.LAST).mean(axis=(1, 2)) for view in views])
    mean = activity.mean(axis=0)
    ratio = mean / (activity.std(axis=0) + 0.1 * mean.mean() + 1e-9)
    frequent = mean >= np.quantile(mean, _FREQUENT)
    chosen = frequent & (ratio >= np.quantile(ratio[frequent], _CONSISTENT))
    return cast(Map, (ratio * chosen).astype(np.float32))
