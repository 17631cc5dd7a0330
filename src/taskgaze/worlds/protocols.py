"""What every world offers to the episode loop, the `sim` node and the report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from taskgaze.arrays import Image
from taskgaze.records import Gaze, Observation
from taskgaze.routines import Frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, slots=True)
class Mode:
    """How a world is being used."""

    shown: bool = False  # one episode for a person to watch, not one of many to be averaged
    reveals_truth: bool = False  # the agent is the oracle
    every_look: bool = False  # the agent is the floor; only for worlds with `offers_every_look`


@dataclass(frozen=True, slots=True)
class Command:
    """An agent's answer: its decision, and the pose that the guard lets the head take."""

    gaze: Gaze
    pan_rad: float
    tilt_rad: float


@dataclass(frozen=True, slots=True)
class Step:
    """One decision and the reward that followed it."""

    gaze: Gaze
    reward: float


@dataclass(frozen=True, slots=True)
class Chart:
    """A figure that a world adds to the report. The report makes the axes, and `draw` fills them.

    `draw` also gets each behaviour's colour. If `over_time`, the x axis is the episode's time
    in seconds, and a cursor on it follows the video.
    """

    title: str
    caption: str
    draw: Callable[["Axes", Mapping[str, str]], None]
    over_time: bool = False
    width_per_height: float = 3.0


class World(Protocol):
    """One episode. It is built as `Class(settings, context, mode)`."""

    @property
    def period_s(self) -> float:
        """The time that one `advance` takes."""

    @property
    def max_steps(self) -> int:
        """The most steps that the episode can last."""

    @property
    def done(self) -> bool:
        """Whether the episode is over."""

    def sense(self) -> Frame | Observation:
        """Return a frame for the routines or, with no image to show, their results."""

    def advance(self, command: Command) -> float:
        """Carry out the command for one period, and return the reward."""

    def totals(self) -> Mapping[str, float]:
        """Return what was counted so far, besides the return, under snake_case names."""

    def film(self) -> Sequence[Image]:
        """Return views from outside, evenly spaced over the last period.

        Every call gives the same number and size, or none where the video skips the step.
        """

    def charts(self, steps: Sequence[Step]) -> Sequence[Chart]:
        """Return the figures that explain the finished episode."""

    def close(self) -> None:
        """Release the simulator."""
