"""Files of fitted numbers: those that ship, and those that `taskgaze train` writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from taskgaze.errors import InputError
from taskgaze.files import atomic
from taskgaze.npz import open_npz
from taskgaze.settings import RelativePath, Settings

Arrays = Mapping[str, NDArray[Any]]

FORMAT_VERSION = 1
MAX_BYTES = 64 * 2**20
SHIPPED = Path(__file__).parent / "weights"


class FittedSettings(Settings):
    """What every fitted model takes."""

    weights: RelativePath | None = Field(
        None, description="A file from `taskgaze train`, in place of the one that ships."
    )


def save_fitted(file: Path, model: str, arrays: Arrays) -> None:
    """Write a model's numbers as npz."""
    contents: dict[str, Any] = {**arrays, "model": model, "format_version": FORMAT_VERSION}
    with atomic(file) as scratch, scratch.open("wb") as stream:
        np.savez(stream, **contents)


def load_fitted(file: Path | None, model: str) -> Arrays:
    """Read the numbers that `save_fitted` wrote for this model; by default, those that ship."""
    file = file or SHIPPED / f"{model}.npz"
    with open_npz(file, "not a file that `taskgaze train` wrote.", MAX_BYTES) as stored:
        arrays = dict(stored)
        found, version = str(arrays.pop("model")), int(arrays.pop("format_version"))
    if version != FORMAT_VERSION:
        raise InputError(f"{file}: written by another version of taskgaze; train it again.")
    if found != model:
        raise InputError(f"{file}: holds weights for {found}, where {model} is needed.")
    return arrays
