"""DINOv2's patch features (Oquab et al. 2023), on which the learned maps stand."""

from collections.abc import Sequence
from functools import lru_cache

import torch
from transformers import Dinov2Model

from taskgaze.arrays import Image
from taskgaze.priority.learned.pretrained import load_network, network_input

_MEAN, _SD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Backbone:
    """A frozen network, run only as deep as the last of the layers that are asked for."""

    def __init__(self, source: str, layers: Sequence[int]) -> None:
        self._layers = tuple(layers)
        self._network = load_network(Dinov2Model, source, num_hidden_layers=max(layers))
        self.channels: int = self._network.config.hidden_size * len(layers)

    def features(self, rgb: Image, grid: tuple[int, int]) -> torch.Tensor:
        """Return (rows, columns, layers, channels) features, each vector standardised.

        The image is resized so that `grid` rows and columns of patches cover it exactly.
        """
        patch_px = self._network.config.patch_size
        shape = (grid[0] * patch_px, grid[1] * patch_px)
        pixels = network_input(self._network, rgb, shape, _MEAN, _SD)
        states = self._network(pixels, output_hidden_states=True).hidden_states
        patches = torch.stack([states[layer][0, 1:] for layer in self._layers], dim=1)
        return torch.nn.functional.layer_norm(patches, patches.shape[-1:]).unflatten(0, grid)


@lru_cache(maxsize=2)
def load_backbone(source: str, layers: tuple[int, ...]) -> Backbone:
    """Load once, so that changing the target costs nothing."""
    return Backbone(source, layers)
