"""Decides where a robot's camera looks, by what each task stands to lose."""

from importlib import import_module
from typing import TYPE_CHECKING

from taskgaze.errors import InputError, TaskgazeError
from taskgaze.records import (
    Detection,
    Gaze,
    LookRequest,
    Observation,
    Odometry,
    RequestState,
    SearchRequest,
    SearchState,
    Track,
)

if TYPE_CHECKING:
    from taskgaze.controller import GazeController

__version__ = "0.1.0"
__all__ = [
    "Detection",
    "Gaze",
    "GazeController",
    "InputError",
    "LookRequest",
    "Observation",
    "Odometry",
    "RequestState",
    "SearchRequest",
    "SearchState",
    "TaskgazeError",
    "Track",
]


def __getattr__(name: str) -> object:
    # The controller brings numpy and pydantic, which `taskgaze --help` should not wait for.
    if name == "GazeController":
        return import_module("taskgaze.controller").GazeController
    raise AttributeError(f"module 'taskgaze' has no attribute {name!r}")
