"""Fitted models as npz files, which say what kind they are."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from taskgaze.errors import InputError
from taskgaze.files import atomic
from taskgaze.npz import open_npz

_VERSION = 1


def save_arrays(file: Path, kind: str, arrays: Mapping[str, Any]) -> None:
    """Write a model. A file that is there is replaced only if it is a model of the same kind."""
    require_replaceable(file, kind)
    with atomic(file) as scratch, scratch.open("wb") as stream:
        np.savez_compressed(stream, kind=kind, version=_VERSION, **arrays)


def require_replaceable(file: Path, kind: str) -> None:
    """Raise `InputError` if writing a model there would destroy something else."""
    if file.exists():
        try:
            with stored_arrays(file, kind):
                pass
        except InputError:
            raise InputError(f"{file} exists and is not a {kind}; choose another --out.") from None


@contextmanager
def stored_arrays(file: Path, kind: str) -> Iterator[Mapping[str, Any]]:
    """Yield a model's arrays. One that the block finds missing means a wrong file."""
    with open_npz(file, f"not a {kind}, or a damaged one; fit it again.") as arrays:
        if arrays["kind"] != kind:
            raise KeyError(kind)
        if arrays["version"] != _VERSION:
            raise InputError(f"{file}: from another version of taskgaze; fit it again.")
        yield arrays
