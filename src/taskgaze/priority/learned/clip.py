"""OWL-ViT's two encoders, of images and of words, which have the form of CLIP's."""

import json
from pathlib import Path

import torch
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers
from tokenizers.models import BPE

from taskgaze.arrays import Image
from taskgaze.priority.learned.pretrained import network_input
from taskgaze.priority.learned.transformer import Block, Checkpoint, Layer, Linear, patches_of

EPSILON = 1e-5

_MEAN, _SD = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)
_WORDS = r"'(s|t|re|ve|m|ll|d)|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+"


class ImageEncoder:
    """Describes each patch of an image, which is first squeezed into a square."""

    def __init__(self, stored: Checkpoint) -> None:
        name, config = "owlvit.vision_model", stored.config["vision_config"]
        self._side_px, self._patch_px = config["image_size"], config["patch_size"]
        self.patches_a_side: int = self._side_px // self._patch_px
        self._embed = Linear(stored.tensor(f"{name}.embeddings.patch_embedding.weight").flatten(1))
        self._class_token = stored.tensor(f"{name}.embeddings.class_embedding")[None]
        self._positions = stored.tensor(f"{name}.embeddings.position_embedding.weight")
        self._layers: list[Layer] = [
            stored.norm(f"{name}.pre_layernorm", EPSILON),
            *_blocks(stored, "vision"),
            stored.norm(f"{name}.post_layernorm", EPSILON),
        ]

    def __call__(self, rgb: Image) -> torch.Tensor:
        """Return a token for the whole image, and then one for each patch."""
        pixels = network_input(self._positions, rgb, (self._side_px, self._side_px), _MEAN, _SD)
        embedded = self._embed(patches_of(pixels, self._patch_px))
        tokens = torch.cat([self._class_token, embedded]) + self._positions
        for layer in self._layers:
            tokens = layer(tokens)
        return tokens


class TextEncoder:
    """Describes a few words by one vector."""

    def __init__(self, stored: Checkpoint) -> None:
        name = "owlvit.text_model"
        self._tokenizer = _tokenizer(stored.folder)
        self._vocabulary = stored.tensor(f"{name}.embeddings.token_embedding.weight")
        self._positions = stored.tensor(f"{name}.embeddings.position_embedding.weight")
        self._layers: list[Layer] = [
            *_blocks(stored, "text"),
            stored.norm(f"{name}.final_layer_norm", EPSILON),
            Linear(stored.tensor("owlvit.text_projection.weight")),
        ]

    def __call__(self, text: str) -> torch.Tensor:
        """Return the vector. Words past the network's length are left out."""
        start, end = (self._tokenizer.token_to_id(f"<|{e}oftext|>") for e in ("start", "end"))
        ids = [start, *self._tokenizer.encode(text).ids[: len(self._positions) - 2], end]
        tokens = self._vocabulary[ids] + self._positions[: len(ids)]
        for layer in self._layers:
            tokens = layer(tokens)
        return tokens[-1]


def _blocks(stored: Checkpoint, sense: str) -> list[Block]:
    config = stored.config[f"{sense}_config"]
    names = (f"owlvit.{sense}_model.encoder.layers.{n}" for n in range(config["num_hidden_layers"]))
    return [
        Block(
            config["num_attention_heads"],
            stored.norm(f"{name}.layer_norm1", EPSILON),
            stored.linear(*(f"{name}.self_attn.{part}_proj" for part in "qkv")),
            stored.linear(f"{name}.self_attn.out_proj"),
            stored.norm(f"{name}.layer_norm2", EPSILON),
            stored.linear(f"{name}.mlp.fc1"),
            stored.linear(f"{name}.mlp.fc2"),
            quick_gelu=True,
            causal=sense == "text",
        )
        for name in names
    ]


def _tokenizer(folder: Path) -> Tokenizer:
    vocabulary = json.loads((folder / "vocab.json").read_bytes())
    lines = (folder / "merges.txt").read_text(encoding="utf-8").splitlines()[1:]
    merges = [(first, second) for first, second in map(str.split, lines)]
    tokenizer = Tokenizer(BPE(vocabulary, merges, end_of_word_suffix="</w>"))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFC(), normalizers.Lowercase()])
    words = pre_tokenizers.Split(Regex(_WORDS), "removed", invert=True)
    as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([words, as_bytes])
    return tokenizer
