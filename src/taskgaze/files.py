"""Finding the files that ship with taskgaze, and writing files without losing any."""

import errno
import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from taskgaze.errors import InputError, TaskgazeError

_PACKAGE = Path(__file__).resolve().parent
_LEDGER = ".taskgaze-files.jsonl"


def shipped(relative: str) -> Path:
    """Return a path under `sim/` or `config/`, in an installed package or in a checkout."""
    installed = _PACKAGE / "share"
    return (installed if installed.is_dir() else _PACKAGE.parents[1]) / relative


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.stem}.{os.getpid()}.part{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise TaskgazeError(f"{path} could not be written: {error.strerror}.") from error
    finally:
        scratch.unlink(missing_ok=True)


class OutFolder:
    """A results folder in which only files that taskgaze wrote, and nobody changed, get replaced.

    A ledger in the folder lists the name and digest of each file that was written.
    """

    def __init__(self, path: Path, names: Iterable[str] = ()) -> None:
        """Open the folder, and refuse now, before any work, if one of `names` is taken."""
        nearest = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError(f"{nearest} is not a writable folder; choose another --out.")
        self.path = path
        self._ledger = path / _LEDGER
        self._ours = set(self._ledger.read_bytes().splitlines() if self._ledger.exists() else ())
        for name in names:
            self._require_free(name)

    @contextmanager
    def write(self, name: str) -> Iterator[Path]:
        """Yield a scratch path that becomes `name` if the block succeeds."""
        self._require_free(name)
        with atomic(self.path / name) as scratch:
            yield scratch
            entry = _entry(name, scratch)
            with self._ledger.open("ab") as ledger:
                ledger.write(entry + b"\n")
            self._ours.add(entry)

    def _require_free(self, name: str) -> None:
        path = self.path / name
        if path.exists() and not (path.is_file() and _entry(name, path) in self._ours):
            raise InputError(
                f"{path} exists and is not as taskgaze wrote it. Move it, or choose another --out."
            )


def _entry(name: str, content: Path) -> bytes:
    return json.dumps([name, hashlib.sha256(content.read_bytes()).hexdigest()]).encode()
