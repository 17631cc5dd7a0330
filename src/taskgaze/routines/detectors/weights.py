"""A published model's file, downloaded once and checked against its digest."""

import hashlib
import logging
import os
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from taskgaze.errors import InputError
from taskgaze.files import atomic

MAX_BYTES = 256 * 2**20
TIMEOUT_S = 60

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Weights:
    """A file's name in the cache, where its makers publish it, and its SHA-256."""

    name: str
    url: str
    sha256: str

    def path(self) -> Path:
        """Return the file in the user's cache, downloading it if it is not there."""
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "taskgaze"
        path = cache / self.name
        if path.is_file():
            return path
        by_hand = f"Save it as {path}, or name a copy in camera.detector.model."
        _log.warning("Downloading %s", self.url)
        try:
            with urlopen(self.url, timeout=TIMEOUT_S) as response:
                content = response.read(MAX_BYTES)
        except (OSError, HTTPException) as error:
            raise InputError(f"Cannot download {self.url} ({error}). {by_hand}") from error
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise InputError(f"The download of {self.url} is not the expected file. {by_hand}")
        with atomic(path) as scratch:
            scratch.write_bytes(content)
        return path
