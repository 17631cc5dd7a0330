"""Opening the npz files in which fitted models are stored."""

import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from taskgaze.errors import InputError, TaskgazeError

MAX_MODEL_BYTES = 256 * 2**20  # once unpacked

# An array's header may claim any size, and a damaged directory any compression or password.
_DAMAGE = (BadZipFile, EOFError, MemoryError, RuntimeError, zlib.error)
_MISFIT = (LookupError, TypeError, ValueError)


@contextmanager
def open_npz(file: Path, if_wrong: str) -> Iterator[Mapping[str, Any]]:
    """Yield the arrays. If the file is damaged, or the block finds it unfit, say `if_wrong`."""
    try:
        with ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_MODEL_BYTES:
                raise InputError(f"{file}: larger than the limit of {MAX_MODEL_BYTES >> 20} MiB.")
        with np.load(file) as arrays:
            yield arrays
    except TaskgazeError:
        raise
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}.") from error
    except _DAMAGE + _MISFIT as error:
        raise InputError(f"{file}: {if_wrong}") from error
