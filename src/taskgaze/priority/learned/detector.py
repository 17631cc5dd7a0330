"""OWL-ViT (Minderer et al. 2022): boxes for things that are named in any words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

import numpy as np
import torch
from transformers import AutoTokenizer, OwlViTForObjectDetection

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map, Shape, cell_centres
from taskgaze.priority.learned.pretrained import (
    DEFAULT_DETECTOR,
    load_network,
    model_folder,
    network_input,
)

_MEAN, _SD = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)


@dataclass(frozen=True)
class Boxes:
    """One box for each of the network's patches, most of them round nothing.

    Attributes:
        centres: (n, 2) x and y, from 0 to 1 across and down the image.
        sizes: (n, 2) widths and heights, as shares of the image's.
        chances: (queries, n) the chance that each box holds each thing asked for.
    """

    centres: Map
    sizes: Map
    chances: Map

    def highest(self, scores: Map, grid: Shape) -> Map:
        """Give each cell the highest score of the boxes that cover it."""
        across, down = (np.abs(offsets) <= 0.5 for offsets in self._offsets(grid, 0.0))
        covers = (scores[:, None] * down)[:, :, None] * across[:, None, :]
        return cast(Map, covers.max(axis=0))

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
    """The network with its tokenizer. Words are encoded once, and each image once for all words."""

    def __init__(self, source: str) -> None:
        self._network = load_network(OwlViTForObjectDetection, source)
        self._tokenizer = AutoTokenizer.from_pretrained(model_folder(source))
        self._queries = lru_cache(maxsize=16)(self._encode)

    def detect(self, rgb: Image, texts: Sequence[str]) -> Boxes:
        """Score every box against each of the texts."""
        patches = self._patches(rgb)
        tokens = patches.flatten(1, 2)
        boxes = self._network.box_predictor(tokens, patches)[0].float().cpu().numpy()
        logits = self._network.class_predictor(tokens, self._queries(tuple(texts)))[0][0]
        return Boxes(boxes[:, :2], boxes[:, 2:], logits.float().sigmoid().T.cpu().numpy())

    def _patches(self, rgb: Image) -> torch.Tensor:
        side_px = self._network.config.vision_config.image_size
        pixels = network_input(self._network, rgb, (side_px, side_px), _MEAN, _SD)
        return self._network.image_embedder(pixels)[0]

    def _encode(self, texts: tuple[str, ...]) -> torch.Tensor:
        length = self._network.config.text_config.max_position_embeddings
        tokens = self._tokenizer(
            list(texts),
            padding="max_length",
            max_length=length,
            truncation=True,
            return_tensors="pt",
        ).to(self._network.device)
        model = self._network.owlvit
        return model.text_projection(model.text_model(**tokens).pooler_output)[None]


def load_detector(source: str = DEFAULT_DETECTOR) -> Detector:
    """Load once, so that changing the target costs nothing."""
    return _load(source)


_load = lru_cache(maxsize=1)(Detector)
