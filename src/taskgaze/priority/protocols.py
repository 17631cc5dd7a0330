"""What a priority model is given and what it returns."""

from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from taskgaze.arrays import Array, Image
from taskgaze.priority.grids import Map

TargetKind = Literal["none", "text", "template"]


@dataclass(frozen=True)
class Target:
    """What is being looked for: words, a picture of it, or neither for free viewing."""

    text: str | None = None
    template: Image | None = None

    @property
    def kind(self) -> TargetKind:
        """Which of the three it is."""
        return "text" if self.text else "none" if self.template is None else "template"


class PriorityModel(Protocol):
    """Says which parts of an image deserve a look. It is built as `Class(settings, target)`.

    A class that can be given a target lists the kinds that it takes in its `targets` attribute.
    """

    def evidence(self, rgb: Image) -> Map:
        """Return a non-negative map of any resolution and scale that covers the whole image."""


@runtime_checkable
class VideoModel(Protocol):
    """A model that also responds to change from frame to frame."""

    def next_evidence(self, rgb: Image, last_to_now: Array | None) -> Map:
        """Like `evidence`, for the next frame of a video.

        Args:
            rgb: The frame, of the same size as the last.
            last_to_now: The 3 × 3 homography by which the camera's own turn moved the scene, in
                coordinates from 0 to 1 across and down the image. None starts a new video.
        """
