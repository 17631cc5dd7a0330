"""`ivsn`: the Invariant Visual Search Network (Zhang et al. 2018)."""

from typing import cast

import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map
from taskgaze.priority.protocols import Target
from taskgaze.search.category import category_of
from taskgaze.search.deep import resnet
from taskgaze.search.filter_bank import similarity
from taskgaze.search.guided import GuidedSearcher, Mapper
from taskgaze.search.protocols import Scene


class Ivsn(GuidedSearcher):
    """The target's deep features are the kernel with which the scene's are filtered."""

    Settings = resnet.ClassifierSettings
    working_pixels = resnet.WORKING_PIXELS

    def __init__(self, settings: resnet.ClassifierSettings, target: Target) -> None:
        super().__init__(settings)
        self._category = category_of(target, settings.category)
        self._network = resnet.load_classifier(settings.backbone)

    def mapper(self, scene: Scene) -> Mapper:
        known = self._category
        sought = known.prototype if known else prototype_of(self._network, scene.sought)

        def modulated(rgb: Image) -> Map:
            found = self._network.features(rgb, resnet.MIDDLE)
            usual = found.mean(axis=(1, 2))  # what every place has cannot tell them apart
            return resnet.centred(similarity(found - usual[:, None, None], sought - usual)) ** 2

        return modulated


def prototype_of(network: resnet.Classifier, picture: Image) -> Map:
    """Return a picture's mean features, leaving out the cells that are centred on its edge."""
    return cast(Map, np.mean(network.features(picture, resnet.MIDDLE)[:, 1:, 1:], axis=(1, 2)))
