"""DINOv2's patch features (Oquab et al. 2023), on which the learned maps stand."""

from collections.abc import Sequence
from functools import lru_cache
from math import isqrt

import torch
from torch.nn import functional

from taskgaze.arrays import Image
from taskgaze.priority.grids import Shape
from taskgaze.priority.learned.pretrained import network_input
from taskgaze.priority.learned.transformer import Block, Checkpoint, open_checkpoint, patches_of

_MEAN, _SD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Backbone:
    """A frozen network, run only as deep as the last of the layers that are asked for."""

    def __init__(self, source: str, layers: Sequence[int]) -> None:
        self._layers = tuple(layers)
        with open_checkpoint(source, "dinov2") as stored:
            self._patch_px = stored.config["patch_size"]
            self._embed = stored.linear("embeddings.patch_embeddings.projection")
            self._class_token = stored.tensor("embeddings.cls_token")[0]
            self._trained_positions = stored.tensor("embeddings.position_embeddings")[0]
            self._blocks = [_block(stored, f"encoder.layer.{n}") for n in range(max(layers))]
        self._positions = lru_cache(maxsize=8)(self._stretch_positions)
        self.channels: int = self._class_token.shape[1] * len(layers)

    def features(self, rgb: Image, grid: Shape) -> torch.Tensor:
        """Return (rows, columns, layers, channels) features, each vector standardised.

        The image is resized so that `grid` rows and columns of patches cover it exactly.
        """
        shape = (grid[0] * self._patch_px, grid[1] * self._patch_px)
        pixels = network_input(self._class_token, rgb, shape, _MEAN, _SD)
        embedded = self._embed(patches_of(pixels, self._patch_px))
        states = [torch.cat([self._class_token, embedded]) + self._positions(grid)]
        for block in self._blocks:
            states.append(block(states[-1]))
        patches = torch.stack([states[layer][1:] for layer in self._layers], dim=1)
        return functional.layer_norm(patches, patches.shape[-1:]).unflatten(0, grid)

    def _stretch_positions(self, grid: Shape) -> torch.Tensor:
        trained = self._trained_positions
        square = trained[1:].T.unflatten(1, (isqrt(len(trained) - 1), -1))
        stretched = functional.interpolate(square[None].float(), grid, mode="bicubic")[0]
        return torch.cat([trained[:1], stretched.flatten(1).T.to(trained)])


def _block(stored: Checkpoint, name: str) -> Block:
    epsilon = stored.config["layer_norm_eps"]
    return Block(
        stored.config["num_attention_heads"],
        stored.norm(f"{name}.norm1", epsilon),
        stored.linear(*(f"{name}.attention.attention.{k}" for k in ("query", "key", "value"))),
        stored.linear(f"{name}.attention.output.dense", gain=f"{name}.layer_scale1.lambda1"),
        stored.norm(f"{name}.norm2", epsilon),
        stored.linear(f"{name}.mlp.fc1"),
        stored.linear(f"{name}.mlp.fc2", gain=f"{name}.layer_scale2.lambda1"),
    )


@lru_cache(maxsize=2)
def load_backbone(source: str, layers: tuple[int, ...]) -> Backbone:
    """Load once, so that changing the target costs nothing."""
    return Backbone(source, layers)
