"""Opening the npz files in which fitted models are stored."""

import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast
from zipfile import BadZipFile, ZipFile

from numpy.lib.npyio import NpzFile

from taskgaze.errors import InputError, TaskgazeError

MAX_MODEL_BYTES = 256 * 2**20  # once unpacked

_SIGNS_OF_A_WRONG_FILE = (
    BadZipFile,
    EOFError,
    LookupError,
    MemoryError,  # an array's header may claim any size
    RuntimeError,  # a damaged directory may claim any compression, or a password
    TypeError,
    ValueError,
    zlib.error,
)


@contextmanager
def open_npz(
    file: Path, if_wrong: str, max_bytes: int = MAX_MODEL_BYTES
) -> Iterator[Mapping[str, Any]]:
    """Yield the arrays. If the file is damaged, or the block finds it unfit, say `if_wrong`."""
    try:
        with file.open("rb") as stream, NpzFile(stream) as arrays:
            entries = cast(ZipFile, arrays.zip).infolist()  # it is None only once closed
            if sum(entry.file_size for entry in entries) > max_bytes:
                raise InputError(f"{file}: larger than the limit of {max_bytes >> 20} MiB.")
            yield arrays
    except TaskgazeError:
        raise
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}.") from error
    except _SIGNS_OF_A_WRONG_FILE as error:
        raise InputError(f"{file}: {if_wrong}") from error
