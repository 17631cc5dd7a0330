"""ResNet-50 (He et al. 2016), which stands in for the papers' AlexNet and VGG-16."""

from functools import lru_cache

import cv2
import numpy as np
import torch
from pydantic import Field
from transformers import ResNetForImageClassification

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map
from taskgaze.priority.learned.pretrained import load_network, network_input
from taskgaze.search.guided import GuidedSettings

DEFAULT_CLASSIFIER = "microsoft/resnet-50"
WORKING_PIXELS = 640 * 480
MIDDLE, LAST = 3, 4  # stages, with cells of 16 and 32 pixels
_MEAN, _SD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_CELL_PX, _ZOOM = 32, 8


class ClassifierSettings(GuidedSettings):
    """What the models that stand on it take."""

    backbone: str = Field(DEFAULT_CLASSIFIER, description="Its name on the hub, or its folder.")


class Classifier:
    """A frozen ImageNet network.

    Attributes:
        names: Each class's names, with commas between them.
        weights: The (classes, channels) layer that reads the mean of the last stage.
        biases: Its (classes,) biases.
    """

    def __init__(self, source: str) -> None:
        network = load_network(ResNetForImageClassification, source)
        self._network = network.to(memory_format=torch.channels_last)
        self.names = [network.config.id2label[n] for n in range(network.config.num_labels)]
        self.weights: Map = network.classifier[-1].weight.float().cpu().numpy()
        self.biases: Map = network.classifier[-1].bias.float().cpu().numpy()

    def features(self, rgb: Image, stage: int) -> Map:
        """Return one stage's (channels, rows, columns) activity."""
        rows, columns = (max(round(s / _CELL_PX), 1) * _CELL_PX for s in rgb.shape[:2])
        body = self._network.resnet
        activity = body.embedder(network_input(self._network, rgb, (rows, columns), _MEAN, _SD))
        for layers in body.encoder.stages[:stage]:
            activity = layers(activity)
        found: Map = activity[0].float().cpu().numpy()
        return found


load_classifier = lru_cache(maxsize=1)(Classifier)


def centred(priority: Map) -> Map:
    """Enlarge a map of the network's cells, each of which is centred on its top left corner."""
    rows, columns = priority.shape
    to_cells = np.array([[1 / _ZOOM, 0, 0.5 / _ZOOM], [0, 1 / _ZOOM, 0.5 / _ZOOM]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    size = (_ZOOM * columns, _ZOOM * rows)
    fine = cv2.warpAffine(priority, to_cells, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.maximum(fine, 0, dtype=np.float32)
