"""Naming all that an episode's result depends on, so that a stale result is never reused."""

import hashlib
import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import taskgaze
from taskgaze.arbiters import ARBITERS
from taskgaze.controller import configure_behaviours
from taskgaze.errors import InputError
from taskgaze.plugins import Configured
from taskgaze.routines.perception import configure_routines
from taskgaze.scenario import Scenario
from taskgaze.worlds import WORLDS

_PACKAGE = Path(taskgaze.__file__).parent
_CODE_AND_WEIGHTS = (".py", ".npz", ".safetensors")


def fingerprint(scenario: Scenario) -> str:
    """Digest the settings, taskgaze itself, the plug-ins' modules and the files that they name."""
    parts = [json.dumps(scenario.model_dump(), default=str), _package_digest()]
    for plug_in in _plug_ins(scenario):
        classes = getattr(plug_in.factory, "__mro__", [plug_in.factory])
        parts += [_module_digest(each.__module__) for each in classes]
        parts += [_digest(value) for _, value in plug_in.settings if isinstance(value, Path)]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def _plug_ins(scenario: Scenario) -> Iterator[Configured[Any]]:
    yield ARBITERS.configure(scenario.arbiter, "arbiter")
    yield from configure_behaviours(scenario).values()
    yield from configure_routines(scenario.camera)
    if scenario.world:
        yield WORLDS.configure(scenario.world, "world")


# Code is digested once, as it is imported once: a worker that holds old code must go on saying so.
@cache
def _package_digest() -> str:
    files = sorted(file for file in _PACKAGE.rglob("*") if file.suffix in _CODE_AND_WEIGHTS)
    return hashlib.sha256("".join(map(_digest, files)).encode()).hexdigest()


@cache
def _module_digest(name: str) -> str:
    file = getattr(sys.modules[name], "__file__", None)
    elsewhere = name.partition(".")[0] in ("taskgaze", *sys.stdlib_module_names)
    return _digest(Path(file)) if file and not elsewhere else ""


def _digest(file: Path) -> str:
    try:
        return "" if file.is_dir() else hashlib.sha256(file.read_bytes()).hexdigest()
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}.") from error
