"""OWL-ViT (Minderer et al. 2022): boxes for things that are named in any words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

import numpy as np
import torch
from torch.nn import functional

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map, Shape, cell_centres
from taskgaze.priority.learned.clip import EPSILON, ImageEncoder, TextEncoder
from taskgaze.priority.learned.pretrained import DEFAULT_DETECTOR
from taskgaze.priority.learned.transformer import open_checkpoint


@dataclass(frozen=True)
class Boxes:
    """One box for each of the network's patches, most of them round nothing.

    Attributes:
        centres: (n, 2) x and y, from 0 to 1 across and down the image.
        sizes: (n, 2) widths and heights, as shares of the image's.
        chances: (queries, n) the chance that each box holds each thing asked for.
        embeddings: (n, d) unit vectors that say what each box holds.
    """

    centres: Map
    sizes: Map
    chances: Map
    embeddings: Map

    def highest(self, scores: Map, grid: Shape) -> Map:
        """Give each cell the highest score of the boxes that cover it."""
        across, down = (np.abs(offsets) <= 0.5 for offsets in self._offsets(grid, 0.0))
        covers = (scores[:, None] * down)[:, :, None] * across[:, None, :]
        return covers.max(axis=0)

    def blobs(self, weights: Map, grid: Shape, spread: float) -> Map:
        """Sum a Gaussian of that weight for each box, `spread` times as wide as the box."""
        across, down = (
            np.exp(-0.5 * np.minimum((offsets / spread) ** 2, 50))
            for offsets in self._offsets(grid, 0.5 / spread)
        )
        across, down = (each / each.sum(axis=1, keepdims=True) for each in (across, down))
        return cast(Map, (weights[..., None, :] * down.T) @ across)

    def _offsets(self, grid: Shape, margin_cells: float) -> list[Map]:
        """Return each column's, then each row's, distance from each box in that box's sizes."""
        return [
            (cell_centres(cells) - self.centres[:, [axis]])
            / (self.sizes[:, [axis]] + (1 + margin_cells) / cells)
            for axis, cells in enumerate(grid[::-1])
        ]


class Detector:
    """The whole network. Words are encoded once, and each image once for all words."""

    def __init__(self, source: str) -> None:
        with open_checkpoint(source, "owlvit") as stored:
            self._see, self._read = ImageEncoder(stored), lru_cache(256)(TextEncoder(stored))
            self._norm = stored.norm("layer_norm", EPSILON)
            self._box_layers = [stored.linear(f"box_head.dense{n}") for n in range(3)]
            self._describe = stored.linear("class_head.dense0")
            self._calibrate = stored.linear("class_head.logit_shift", "class_head.logit_scale")

    def detect(self, rgb: Image, texts: Sequence[str]) -> Boxes:
        """Score every box against each of the texts."""
        tokens = self._see(rgb)
        patches = self._norm(tokens[1:] * tokens[:1])
        boxes, embeddings = self._boxes(patches), _unit(self._describe(patches))
        shift, scale = self._calibrate(patches).float().cpu().T
        logits = torch.tensor(self.encode(texts) @ embeddings.T) + shift
        chances = (logits * (functional.elu(scale) + 1)).sigmoid().numpy()
        return Boxes(boxes[:, :2], boxes[:, 2:], chances, embeddings)

    def encode(self, texts: Sequence[str]) -> Map:
        """Return a unit vector for each text, in the space of the boxes' embeddings."""
        return _unit(torch.stack([self._read(text) for text in texts]))

    def _boxes(self, patches: torch.Tensor) -> Map:
        """Each box starts at its patch's lower right corner, and of that patch's size."""
        first, second, last = self._box_layers
        offsets = last(functional.gelu(second(functional.gelu(first(patches))))).float().cpu()
        side = self._see.patches_a_side
        corners = torch.cartesian_prod(*[torch.arange(1, side + 1) / side] * 2).flip(1)
        starts = torch.cat([corners, torch.full_like(corners, 1 / side)], dim=1)
        logits = offsets + torch.log((starts + 1e-4) / (1 - starts + 1e-4))
        return cast(Map, logits.sigmoid().numpy())


def _unit(vectors: torch.Tensor) -> Map:
    return cast(Map, functional.normalize(vectors.float()).cpu().numpy())


def load_detector(source: str = DEFAULT_DETECTOR) -> Detector:
    """Load once, so that changing the target costs nothing."""
    return _load(source)


_load = lru_cache(maxsize=1)(Detector)
