"""DETR as transformers runs it. Its own ResNet stands in for timm's, which is not installed."""

import re

from safetensors.torch import load_file
from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig

from taskgaze.routines.detectors.person import DETR

_PARTS = {"conv": "convolution", "bn": "normalization", "0": "convolution", "1": "normalization"}


def _renamed(key):
    key = re.sub(r"model\.(conv|bn)1", lambda m: f"model.embedder.embedder.{_PARTS[m[1]]}", key)
    key = re.sub(r"layer(\d)\.", lambda m: f"encoder.stages.{int(m[1]) - 1}.layers.", key)
    key = re.sub(r"(conv|bn)(\d)", lambda m: f"layer.{int(m[2]) - 1}.{_PARTS[m[1]]}", key)
    return re.sub(r"downsample\.(\d)", lambda m: f"shortcut.{_PARTS[m[1]]}", key)


def reference_detr():
    config = DetrConfig(backbone_config=ResNetConfig(out_features=["stage4"]), num_labels=91)
    tensors = {_renamed(key): value for key, value in load_file(DETR.path()).items()}
    network, loaded = DetrForObjectDetection.from_pretrained(
        None, config=config, state_dict=tensors, output_loading_info=True
    )
    assert not loaded["missing_keys"]
    return network.eval().requires_grad_(False)
