"""The camera and the head as a robot file gives them, and the context handed to plug-ins."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import radians
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from taskgaze.geometry.lens import Lens
from taskgaze.plugins import Choice
from taskgaze.settings import Settings, beside_the_file


def _video_beside_the_file(source: int | str | None, info: ValidationInfo) -> int | str | None:
    if isinstance(source, str) and "://" not in source and Path(source).suffix:
        return str(beside_the_file(Path(source), info))
    return source


def _topic_as_detector(detector: object) -> object:
    is_topic = isinstance(detector, str) and detector.startswith("/")
    return {"type": "outside", "topic": detector} if is_topic else detector


DEFAULT_PRIORITY = "itti-koch"


class CameraSettings(Settings):
    """The `camera` section."""

    width_px: int = Field(gt=0, le=16_384, description="Width of the images.")
    height_px: int = Field(gt=0, le=16_384, description="Height of the images.")
    hfov_deg: float = Field(gt=0, lt=180, description="Horizontal field of view.")
    rate_hz: float = Field(30.0, gt=0, le=1000, description="Frames a second.")
    delay_s: float = Field(0.0, ge=0, le=10, description="From a frame's capture to its arrival.")
    source: Annotated[int | str | None, AfterValidator(_video_beside_the_file)] = Field(
        None,
        repr=False,
        description="A device number, a video file, a stream's address or a ROS topic.",
    )
    detector: Annotated[Choice | None, BeforeValidator(_topic_as_detector)] = Field(
        None, description="What finds the objects to track, or an outside detector's /topic."
    )
    routines: tuple[Choice, ...] = Field((), description="Other measurements made on each frame.")
    priority: Choice | None = Field(None, description="The map whose peaks `notice` bids for.")

    @cached_property
    def lens(self) -> Lens:
        """The camera's geometry."""
        return Lens(self.width_px, self.height_px, radians(self.hfov_deg))


def _low_then_high(limits_deg: tuple[float, float]) -> tuple[float, float]:
    if limits_deg[0] > limits_deg[1]:
        raise ValueError("give the lower limit first")
    return limits_deg


_Pan = Annotated[float, Field(ge=-360, le=360)]
_Tilt = Annotated[float, Field(ge=-90, le=90)]


class HeadSettings(Settings):
    """The `head` section."""

    pan_limits_deg: Annotated[tuple[_Pan, _Pan], AfterValidator(_low_then_high)] = Field(
        description="Rightmost and leftmost pan; [0, 0] if the axis is fixed."
    )
    tilt_limits_deg: Annotated[tuple[_Tilt, _Tilt], AfterValidator(_low_then_high)] = Field(
        description="Lowest and highest tilt; [0, 0] if the axis is fixed."
    )
    max_speed_deg_s: float = Field(gt=0, description="Top speed of each axis.")
    max_acceleration_deg_s2: float | None = Field(
        None, gt=0, description="Of each axis. By default, top speed is reached in 0.08 s."
    )
    hold_after_s: float = Field(
        0.12, gt=0, description="The head brakes and holds when no goal has come for this long."
    )
    height_m: float = Field(1.6, gt=0, description="Height of the camera above the ground.")
    driver: Choice = Field(Choice(type="virtual"), description="What moves the head.")

    @cached_property
    def limits_rad(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The low and high limits of pan, then of tilt."""
        (pan_low, pan_high), (tilt_low, tilt_high) = self.pan_limits_deg, self.tilt_limits_deg
        return (radians(pan_low), radians(pan_high)), (radians(tilt_low), radians(tilt_high))

    @cached_property
    def max_speed_rad_s(self) -> float:
        """Top speed of each axis."""
        return radians(self.max_speed_deg_s)

    @cached_property
    def max_acceleration_rad_s2(self) -> float:
        """Top acceleration of each axis."""
        return radians(self.max_acceleration_deg_s2 or self.max_speed_deg_s / 0.08)

    def clamp(self, pan_rad: float, tilt_rad: float) -> tuple[float, float]:
        """Return the nearest pose within the limits."""
        (pan_low, pan_high), (tilt_low, tilt_high) = self.limits_rad
        return min(max(pan_rad, pan_low), pan_high), min(max(tilt_rad, tilt_low), tilt_high)


@dataclass(frozen=True)
class Context:
    """What a behaviour, arbiter, routine or world is told when it is built.

    Attributes:
        camera: The robot's camera.
        head: The robot's head.
        rng: The only source of randomness.
        rules: The `world` section as written: rules and noise levels, never the world's state.
        labels: The kinds of object that the file's behaviours name, for detectors to look for.
        file: The file that all this was read from.
        simulated: The world waits for each decision, so nothing need be hurried or dropped.
        behaviours: The file's behaviours as written, for a world to furnish itself by.
    """

    camera: CameraSettings
    head: HeadSettings
    rng: np.random.Generator
    rules: Mapping[str, Any] = field(default_factory=dict)
    labels: tuple[str, ...] = ()
    file: Path | None = None
    simulated: bool = False
    behaviours: tuple[Choice, ...] = ()
