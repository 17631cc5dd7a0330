"""Compilation of the few loops that are too small for numpy to be fast at."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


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
