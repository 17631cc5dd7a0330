"""The forward pass of the transformer that DINOv2 and OWL-ViT share, straight from a checkpoint.

With the transformers library, a command takes about twice as long to give its first map. That
library is the reference in the tests.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor
from torch.nn import functional

from taskgaze.errors import InputError
from taskgaze.priority.learned.pretrained import best_device, fastest_dtype, model_folder

Layer = Callable[[Tensor], Tensor]


class Linear:
    """A frozen affine map."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        # Laying the weights out for oneDNN once is up to three times as fast as torch's default.
        self._packed = weight.is_cpu and torch.backends.cpu.get_cpu_capability().startswith("AVX")
        self._weight = torch.ops.mkldnn._reorder_linear_weight(weight) if self._packed else weight
        self._bias = bias

    def __call__(self, tokens: Tensor) -> Tensor:
        if not self._packed:
            return functional.linear(tokens, self._weight, self._bias)
        return torch.ops.mkldnn._linear_pointwise(tokens, self._weight, self._bias, "none", [], "")


@dataclass(frozen=True)
class Norm:
    """A frozen layer normalisation."""

    weight: Tensor
    bias: Tensor
    epsilon: float

    def __call__(self, tokens: Tensor) -> Tensor:
        return functional.layer_norm(tokens, self.bias.shape, self.weight, self.bias, self.epsilon)


@dataclass(frozen=True)
class Block:
    """Self-attention and then a perceptron, each normalised first and added to (n, d) tokens."""

    heads: int
    attention_norm: Norm
    queries_keys_values: Linear
    attention_out: Linear
    perceptron_norm: Norm
    widen: Linear
    narrow: Linear
    quick_gelu: bool = False
    causal: bool = False

    def __call__(self, tokens: Tensor) -> Tensor:
        projected = self.queries_keys_values(self.attention_norm(tokens))
        mixed = self._attend(*projected.unflatten(1, (3, self.heads, -1)).permute(1, 2, 0, 3))
        tokens = tokens + self.attention_out(mixed.transpose(0, 1).flatten(1))
        wide = self.widen(self.perceptron_norm(tokens))
        active = (1.702 * wide).sigmoid_().mul_(wide) if self.quick_gelu else functional.gelu(wide)
        return tokens + self.narrow(active)

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        if queries.dtype == torch.bfloat16 and not self.causal:  # the fused kernel is half as fast
            return ((queries * queries.shape[-1] ** -0.5) @ keys.mT).softmax(-1) @ values
        return functional.scaled_dot_product_attention(
            queries[None], keys[None], values[None], is_causal=self.causal
        )[0]


class Checkpoint:
    """An open model.safetensors, whose tensors come ready for the best device."""

    def __init__(self, folder: Path, config: dict[str, Any], stored: Any) -> None:
        self.folder, self.config, self._stored = folder, config, stored
        self._device = best_device()

    def tensor(self, name: str) -> Tensor:
        """Read one tensor."""
        return self._ready(self._stored.get_tensor(name))

    def linear(self, *names: str, gain: str | None = None) -> Linear:
        """Read layers as one, with their outputs side by side and scaled by the tensor `gain`."""
        weight, bias = (
            torch.cat([self._stored.get_tensor(f"{name}.{part}") for name in names])
            for part in ("weight", "bias")
        )
        if gain:
            gains = self._stored.get_tensor(gain)
            weight, bias = weight * gains[:, None], bias * gains
        return Linear(self._ready(weight.flatten(1)), self._ready(bias))

    def norm(self, name: str, epsilon: float) -> Norm:
        """Read a layer normalisation."""
        return Norm(self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias"), epsilon)

    def _ready(self, tensor: Tensor) -> Tensor:
        return tensor.to(self._device, fastest_dtype(self._device), copy=True)


@contextmanager
def open_checkpoint(source: str, model_type: str) -> Iterator[Checkpoint]:
    """Open a model, given its folder or its name on the hub."""
    folder = model_folder(source)
    try:
        config = json.loads((folder / "config.json").read_bytes())
        if config["model_type"] != model_type:
            raise ValueError(f"it is a {config['model_type']}, where a {model_type} is needed")
        with safe_open(folder / "model.safetensors", "pt") as stored:
            yield Checkpoint(folder, config, stored)
    except (OSError, KeyError, TypeError, ValueError, SafetensorError) as error:
        raise InputError(f"{folder}: cannot load the model ({error}).") from error


def patches_of(pixels: Tensor, patch_px: int) -> Tensor:
    """Cut a batch of one image into rows of patches, each flattened as a kernel's weights are."""
    cut = pixels[0].unflatten(2, (-1, patch_px)).unflatten(1, (-1, patch_px))
    return cut.permute(1, 3, 0, 2, 4).reshape(-1, 3 * patch_px**2)
