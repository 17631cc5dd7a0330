"""Compilation of the few loops that are too small for numpy to be fast at."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once. numba is silent about what it finds in its cache."""

    _given = False

    def on_start(self, compiling: Any) -> None:
        module = compiling.data["dispatcher"].py_func.__module__
        if not self._given and str(module).startswith("taskgaze."):
            self._given = True
            logging.getLogger(__name__).warning(
                "Compiling for this machine, which takes up to a minute. Later runs skip this."
            )

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Notice())


def compiled(function: Function) -> Function:
    """Compile with numba on first call, cache the result on disk, and keep the signature."""
    return cast(Function, numba.njit(cache=True)(function))


def also_compiled(function: Function) -> Function:
    """Leave it as Python, which is faster for so little work, and let compiled code call it too."""
    return cast(Function, register_jitable(function))


def summing(function: Function) -> Function:
    """Compile a loop whose sums may be taken in any order, and so several terms at a time."""
    return cast(Function, numba.njit(cache=True, fastmath={"reassoc"})(function))


def inlined(function: Function) -> Function:
    """Compile into each caller. For inner loops: passing an array counts references to it."""
    return cast(Function, numba.njit(inline="always")(function))
