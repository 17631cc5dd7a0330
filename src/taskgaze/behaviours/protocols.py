"""What a behaviour offers to the controller and, through its stakes, to any arbiter."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from pydantic import Field

from taskgaze.arrays import Array
from taskgaze.geometry.view import View
from taskgaze.records import Action, Observation, RequestStatus, SearchStatus, Track
from taskgaze.robot import CameraSettings, HeadSettings
from taskgaze.settings import Settings

NOW = np.zeros(1)
NOW.flags.writeable = False
MAX_IMPORTANCE = 1e6


class BehaviourSettings(Settings):
    """What every behaviour takes. The controller applies both; the behaviour need not."""

    name: str | None = Field(None, min_length=1, description="By default its label, or its type.")
    importance: float = Field(
        1.0, ge=0, le=MAX_IMPORTANCE, description="Multiplies its rewards; 0 switches it off."
    )

    def misfit(self, camera: CameraSettings, head: HeadSettings) -> tuple[str, str] | None:
        """Return a field that this robot cannot satisfy, and why; or None if all is well."""
        return None


class Stakes(Protocol):
    """A snapshot of the n objects, places or unseen regions that a behaviour cares about.

    `ahead_s` counts from the first moment at which a look chosen now could land.
    """

    @property
    def names(self) -> Sequence[str]:
        """What each thing is called when it is the reason for a look."""

    def aims_rad(self, ahead_s: float) -> Array:
        """Return the (n, 2) pan and tilt at which to look for each."""

    def loss_per_s(self, ahead_s: Array) -> Array:
        """Return the (t, n) reward a second that each is expected to cost if nobody looks."""

    def p_seen(self, views_rad: Array, ahead_s: float) -> Array:
        """Return the (v, n) chance that each of v views would take in each thing."""

    def after_look(self, view_rad: Array, ahead_s: float) -> "Stakes":
        """Return the stakes expected to follow that look, with time counting from it."""


class Prospect(NamedTuple):
    """How a behaviour that acts values its next actions. Its stakes may offer one as `prospect`.

    The last two fields give the share of what is tracked, and then that of the unseen.
    """

    importance: float  # not yet applied to the rest
    variance_m2: float
    mean_q: Array  # (actions,)
    covariances: Array  # (2, actions, actions)
    losses: Array  # (2,) equation 2, for one step


class Behaviour(Protocol):
    """One job that needs the camera. It is built as `Class(settings, context)`."""

    def update(self, seen: Observation, view: View) -> None:
        """Bring the belief up to the frame. Stamps only ever increase."""

    def stakes(self, others_q: Array | None) -> Stakes:
        """State what is at stake.

        Args:
            others_q: For one that acts, the summed values that the other users of its actuator
                expect at the next decision, in this behaviour's own reward units.
        """


@runtime_checkable
class Acts(Protocol):
    """A behaviour that also drives the legs or a hand, shared by the sum of expected values."""

    @property
    def actuator(self) -> str:
        """What it drives."""

    @property
    def actions(self) -> Sequence[Action]:
        """The choices, the same for all that share the actuator."""

    def expected_q(self) -> Array:
        """Return each action's expected value under the present belief."""

    def foresee(self, action: int) -> Array:
        """Note the chosen action, and return the values expected at the decision after it.

        A look chosen now informs that decision, so the stakes that follow are about it.
        """


@runtime_checkable
class Tracks(Protocol):
    """A behaviour that can say where its objects are."""

    def tracks(self) -> Sequence[Track]:
        """Return the objects as of the last update."""


@runtime_checkable
class Answers(Protocol):
    """A behaviour that serves the observation's requests."""

    def statuses(self) -> Mapping[str, RequestStatus]:
        """Return how each request of the last update stands, by id."""


@runtime_checkable
class Finds(Protocol):
    """A behaviour that serves the observation's searches."""

    def searches(self) -> Mapping[str, SearchStatus]:
        """Return how each search that it has taken on stands, by id."""


@runtime_checkable
class Finishes(Protocol):
    """A behaviour that carries out steps of a task, and tells the executive when one is over."""

    def begin(self, step: str) -> None:
        """Start on the step."""

    @property
    def finished(self) -> bool:
        """Whether the step that was last begun is over, as of the last update."""


def bid(stakes: Stakes) -> float:
    """Return the total reward a second that is at stake now. Stakes may offer it ready summed."""
    summed: float | None = getattr(stakes, "bid_per_s", None)
    return float(stakes.loss_per_s(NOW).sum()) if summed is None else summed
