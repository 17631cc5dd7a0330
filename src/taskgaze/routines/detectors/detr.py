"""DETR with a ResNet-50 (Carion et al. 2020; Apache-2.0), run by numpy from its safetensors."""

from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from taskgaze.arrays import Array, Image
from taskgaze.errors import InputError

Floats = NDArray[np.float32]

_BACKBONE = "model.backbone.conv_encoder.model."
_BLOCKS_PER_STAGE = (3, 4, 6, 3)
_LAYERS, _HEADS, _WIDTH = 6, 8, 256
_EPSILON = 1e-5
_MEAN, _SD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32) * 255
# Its classes are COCO's 91 numbers, of which these were never labelled.
_CLASSES = np.setdiff1d(np.arange(91), [0, 12, 26, 29, 30, 45, 66, 68, 69, 71, 83])


class Detr:
    """Answers an image with 100 boxes. Feature maps are height × width × channels throughout."""

    usual_min_score = 0.9  # as in its makers' examples

    def __init__(self, file: Path, size_px: int) -> None:
        """`size_px` is the longer side of an image once it is scaled for the network."""
        self._size_px = size_px
        try:
            self._tensors: dict[str, Floats] = load_file(file)
            self._fold_batch_norms()
            self.predict(np.zeros((1, size_px, 3), np.uint8))
        except (OSError, SafetensorError, KeyError, ValueError) as error:
            raise InputError(
                f"camera.detector.model: {file} does not hold the weights of DETR-ResNet-50."
            ) from error

    def predict(self, rgb: Image) -> tuple[Array, Array]:
        """Return (n, 4) centres and sizes in pixels, and (n, 80) chances of COCO's classes."""
        size_px = np.array(rgb.shape[1::-1])
        width, height = np.ceil(size_px * self._size_px / size_px.max()).astype(int).tolist()
        scaled = cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA)
        logits, boxes = self.forward((scaled.astype(np.float32) - _MEAN) / _SD)
        return boxes * np.tile(size_px, 2), _softmax(logits)[:, _CLASSES].astype(float)

    def forward(self, pixels: Floats) -> tuple[Floats, Floats]:
        """Return each query's class logits and box, given a standardised image."""
        features = self._backbone(pixels)
        places = _sine_places(*features.shape[:2])
        cells = self._linear("model.input_projection", features.reshape(len(places), -1))
        for name in (f"model.encoder.layers.{index}" for index in range(_LAYERS)):
            placed = cells + places
            cells = self._attend(f"{name}.self_attn", cells, placed, placed, cells)
            cells = self._feed_forward(name, cells)
        slots = self._tensors["model.query_position_embeddings.weight"]
        found, placed = np.zeros_like(slots), cells + places
        for name in (f"model.decoder.layers.{index}" for index in range(_LAYERS)):
            found = self._attend(f"{name}.self_attn", found, found + slots, found + slots, found)
            found = self._attend(f"{name}.encoder_attn", found, found + slots, placed, cells)
            found = self._feed_forward(name, found)
        hidden = found = self._normalise("model.decoder.layernorm", found)
        for index in (0, 1):
            hidden = _relu(self._linear(f"bbox_predictor.layers.{index}", hidden))
        boxes = 1 / (1 + np.exp(-self._linear("bbox_predictor.layers.2", hidden)))
        return self._linear("class_labels_classifier", found), boxes

    def _fold_batch_norms(self) -> None:
        """Merge each into the convolution before it, whose kernel gets its channels last."""
        tensors = self._tensors
        for key in [key for key in tensors if key.endswith(".running_var")]:
            norm = key.removesuffix(".running_var")
            name = norm.replace(".bn", ".conv").replace("downsample.1", "downsample.0")
            sd = np.sqrt(tensors[key] + _EPSILON)
            gain = np.divide(tensors[f"{norm}.weight"], sd, dtype=np.float32)
            kernel = tensors[f"{name}.weight"].transpose(0, 2, 3, 1) * gain[:, None, None, None]
            shift = tensors[f"{norm}.bias"] - tensors[f"{norm}.running_mean"] * gain
            tensors[f"{name}.weight"], tensors[f"{name}.bias"] = kernel.copy(), shift

    def _backbone(self, pixels: Floats) -> Floats:
        stem = _relu(self._convolve("conv1", pixels, stride=2))
        x: Floats = _windows(stem, 3, stride=2).max(axis=(2, 3))
        for stage, blocks in enumerate(_BLOCKS_PER_STAGE, start=1):
            for block in range(blocks):
                name, stride = f"layer{stage}.{block}", 2 if stage > 1 and not block else 1
                y = _relu(self._convolve(f"{name}.conv1", x))
                y = _relu(self._convolve(f"{name}.conv2", y, stride))
                y = self._convolve(f"{name}.conv3", y)
                y += x if block else self._convolve(f"{name}.downsample.0", x, stride)
                x = _relu(y)
        return x

    def _convolve(self, name: str, x: Floats, stride: int = 1) -> Floats:
        windows = _windows(x, self._tensors[f"{_BACKBONE}{name}.weight"].shape[1], stride)
        height, width = windows.shape[:2]
        flat = self._linear(_BACKBONE + name, windows.reshape(height * width, -1))
        return flat.reshape(height, width, -1)

    def _attend(self, name: str, x: Floats, query: Floats, key: Floats, value: Floats) -> Floats:
        q, k, v = (
            self._linear(f"{name}.{part}_proj", each).reshape(len(each), _HEADS, -1).swapaxes(0, 1)
            for part, each in (("q", query), ("k", key), ("v", value))
        )
        mixed = _softmax(q * q.shape[-1] ** -0.5 @ k.swapaxes(1, 2)) @ v
        change = self._linear(f"{name}.out_proj", mixed.swapaxes(0, 1).reshape(x.shape))
        return self._normalise(f"{name}_layer_norm", x + change)

    def _feed_forward(self, name: str, x: Floats) -> Floats:
        change = self._linear(f"{name}.fc2", _relu(self._linear(f"{name}.fc1", x)))
        return self._normalise(f"{name}.final_layer_norm", x + change)

    def _linear(self, name: str, x: Floats) -> Floats:
        weight = self._tensors[f"{name}.weight"]
        y: Floats = x @ weight.reshape(len(weight), -1).T
        y += self._tensors[f"{name}.bias"]
        return y

    def _normalise(self, name: str, x: Floats) -> Floats:
        y = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + _EPSILON)
        scaled: Floats = y * self._tensors[f"{name}.weight"] + self._tensors[f"{name}.bias"]
        return scaled


def _windows(x: Floats, side: int, stride: int) -> Floats:
    """Return (height, width, side, side, channels) patches, padded with zeros."""
    padded = np.pad(x, [(side // 2,) * 2] * 2 + [(0, 0)]) if side > 1 else x
    return sliding_window_view(padded, (side, side, x.shape[2]))[::stride, ::stride, 0]


def _sine_places(height: int, width: int) -> Floats:
    """Encode each cell's row, then its column, as interleaved sines and cosines."""
    turns = (np.indices((height, width)).reshape(2, -1).T + 1) / (height, width)
    angles = 2 * np.pi * turns[..., None] / 10_000 ** np.linspace(0, 1, _WIDTH // 4, endpoint=False)
    return np.stack([np.sin(angles), np.cos(angles)], -1).reshape(-1, _WIDTH).astype(np.float32)


def _relu(x: Floats) -> Floats:
    return np.maximum(x, 0, out=x)


def _softmax(x: Floats) -> Floats:
    powers: Floats = np.exp(x - x.max(-1, keepdims=True))
    powers /= powers.sum(-1, keepdims=True)
    return powers
