"""`deep-bcn`: the biased-competition network of Adeli and Zelinsky (2018)."""

import numpy as np
from scipy.special import softmax

from taskgaze.arrays import Image
from taskgaze.errors import InputError
from taskgaze.priority.grids import Map
from taskgaze.priority.protocols import Target
from taskgaze.search.deep import resnet
from taskgaze.search.guided import GuidedSearcher, Mapper
from taskgaze.search.protocols import Scene

_SHARPNESS = 3  # the colliculus sums what lies under a population, so peaks must stand out


class DeepBcn(GuidedSearcher):
    """The gradient of the target's classes biases the last spatial layer, and MASC selects.

    Words choose among ImageNet's classes. A template stands for those that the network sees in it.
    """

    Settings = resnet.ClassifierSettings
    working_pixels = resnet.WORKING_PIXELS
    select = "colliculus"

    def __init__(self, settings: resnet.ClassifierSettings, target: Target) -> None:
        super().__init__(settings)
        self._network = resnet.load_classifier(settings.backbone)
        self._named = _classes_named(target.text, self._network.names) if target.text else None

    def mapper(self, scene: Scene) -> Mapper:
        # The layers above are a mean and a linear map, so a gradient is the same at every place.
        network = self._network
        if self._named:
            gradients = network.weights[self._named]
        else:
            shown = network.features(scene.sought, resnet.LAST).mean(axis=(1, 2))
            gradients = softmax(network.weights @ shown + network.biases)[None] @ network.weights

        def biased(rgb: Image) -> Map:
            # Kinds of one thing inhibit each other, so their mean can be lowest on the thing.
            activity = np.tensordot(gradients, network.features(rgb, resnet.LAST), 1).max(axis=0)
            return resnet.centred(activity - np.median(activity)) ** _SHARPNESS

        return biased


def _classes_named(text: str, names: list[str]) -> list[int]:
    """Return the classes that are the thing, as 'wine bottle' is a 'bottle'."""
    ending = f" {text.casefold()}"
    named = [
        number
        for number, synonyms in enumerate(names)
        if any(f" {name}".casefold().endswith(ending) for name in synonyms.split(", "))
    ]
    if not named:
        raise InputError(
            f"deep-bcn knows ImageNet's classes, such as 'bottle' or 'laptop', and not '{text}'. "
            "Give a template. The default model takes any words."
        )
    return named
