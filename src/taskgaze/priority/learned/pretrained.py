"""Loading a pretrained network from a folder or the model hub, onto the best device there is."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download, try_to_load_from_cache
from safetensors import SafetensorError

from taskgaze.arrays import Image
from taskgaze.errors import InputError
from taskgaze.priority.grids import Shape, resize

DEFAULT_DETECTOR = "google/owlvit-base-patch32"

_FILES = ["*.json", "*.txt", "model.safetensors"]


def model_folder(source: str) -> Path:
    """Return the folder of a model, given that folder or its name on the hub.

    The hub is contacted only if the weights are not on disk yet.
    """
    if (folder := Path(source).expanduser()).is_dir():
        return folder
    try:
        cached = [try_to_load_from_cache(source, f) for f in ("config.json", "model.safetensors")]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        return Path(snapshot_download(source, allow_patterns=_FILES))
    except (OSError, ValueError) as error:
        raise InputError(
            f"'{source}' is not a folder, and the model hub did not supply it. Connect once to "
            "download it, or give a folder that holds its config.json and model.safetensors."
        ) from error


def best_device() -> torch.device:
    """Return a GPU if there is one."""
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def fastest_dtype(device: torch.device) -> torch.dtype:
    """Return bfloat16 on a CPU that has instructions for it, which triples the speed."""
    has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)  # new in torch 2.5
    return torch.bfloat16 if device.type == "cpu" and has_bfloat16() else torch.float32


def load_network(architecture: Any, source: str, **config: object) -> Any:
    """Load a transformers class from safetensors, frozen and ready to run."""
    from transformers.utils import logging as transformers_logging  # slow, and seldom needed

    folder, device = model_folder(source), best_device()
    verbosity = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()  # it would list each layer that is left out
    transformers_logging.disable_progress_bar()
    try:
        network, loaded = architecture.from_pretrained(
            folder, use_safetensors=True, output_loading_info=True, **config
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(f"{folder}: cannot load the model ({error}).") from error
    finally:
        transformers_logging.set_verbosity(verbosity)
    if loaded["missing_keys"]:
        raise InputError(f"{folder}: does not hold the weights of a {architecture.__name__}.")
    return network.to(device, fastest_dtype(device)).eval().requires_grad_(False)


def network_input(
    like: Any, rgb: Image, shape: Shape, mean: Sequence[float], sd: Sequence[float]
) -> torch.Tensor:
    """Resize and standardise an image into a batch of one, stored `like` a network or a tensor."""
    pixels = (torch.tensor(resize(rgb, shape)) / 255 - torch.tensor(mean)) / torch.tensor(sd)
    return pixels.permute(2, 0, 1)[None].to(like.device, like.dtype)
