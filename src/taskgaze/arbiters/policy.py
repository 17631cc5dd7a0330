"""Looks as numbered actions: what a Gymnasium policy sees, and how it becomes an arbiter."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from taskgaze.arbiters.one_winner import best_view
from taskgaze.arbiters.protocols import HeadModel, Look
from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import Stakes, bid
from taskgaze.robot import Context
from taskgaze.settings import Settings

Features = NDArray[np.float32]


class Menu(Protocol):
    """The looks on offer. One is made for each episode, and may remember it."""

    def describe(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Array:
        """Return (looks, features), each 0 or more."""

    def look(self, action: int) -> Look:
        """Take one of the looks that were last described."""


class ByBehaviour:
    """One look for each active behaviour, in the file's order, aimed as most-to-gain aims it.

    The features are the root of its bid, the seconds since its last look, and the standard
    deviation of its belief in metres.
    """

    def __init__(self) -> None:
        self._won_s: dict[str, float] = {}

    def describe(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Array:
        self._stakes, self._head = stakes, head
        return np.array(
            [
                (
                    max(bid(held), 0.0) ** 0.5,
                    head.stamp_s - self._won_s.setdefault(name, head.stamp_s),
                    (getattr(held, "variance_m2", None) or 0.0) ** 0.5,
                )
                for name, held in stakes.items()
            ]
        )

    def look(self, action: int) -> Look:
        head, winner = self._head, list(self._stakes)[action]
        self._won_s[winner] = head.stamp_s
        if head.is_fixed or not self._stakes[winner].names:
            return Look(head.pan_rad, head.tilt_rad, winner, f"the policy chose {winner}")
        view_rad, thing = best_view(self._stakes[winner], head)
        return Look(*view_rad, winner, f"the policy chose {winner}; looking at {thing}")


class ByDirection:
    """Thirteen pans from the right limit to the left, each at the tilt where most is at stake.

    The features are the loss a second that the view would take in now, the same in 1.5 s, the
    seconds to turn there, and 1 if that keeps the head turning the way it last did.
    """

    _PANS = 13
    _AHEAD_S = np.array([0.0, 1.5])

    def __init__(self) -> None:
        self._turn_rad = 0.0

    def describe(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Array:
        losses = [held.loss_per_s(self._AHEAD_S).clip(0) for held in stakes.values()]
        aims_rad = np.concatenate([held.aims_rad(0.0) for held in stakes.values()])
        pans_rad = np.linspace(*head.settings.limits_rad[0], self._PANS)
        near = np.abs(pans_rad[:, None] - aims_rad[:, 0]) < head.lens.hfov_rad / 2
        weights = near * np.concatenate(losses, axis=1)[-1]
        tilts_rad = (weights @ aims_rad[:, 1] + 1e-9 * head.tilt_rad) / (weights.sum(axis=1) + 1e-9)
        self._views_rad = head.reachable(np.column_stack([pans_rad, tilts_rad]))
        self._gains = {
            name: held.p_seen(self._views_rad, 0.0) @ loss.T
            for (name, held), loss in zip(stakes.items(), losses, strict=True)
        }
        self._turns_rad = pans_rad - head.pan_rad
        onward = self._turns_rad * self._turn_rad > 0
        gains = np.sum(list(self._gains.values()), axis=0)
        return np.column_stack([gains, head.travel_s(self._views_rad), onward])

    def look(self, action: int) -> Look:
        self._turn_rad = float(self._turns_rad[action])
        winner = max(self._gains, key=lambda name: self._gains[name][action, -1])
        pan_rad, tilt_rad = self._views_rad[action].tolist()
        return Look(pan_rad, tilt_rad, winner, f"the policy chose a view that serves {winner} most")


def observe(menu: Menu, stakes: Mapping[str, Stakes], head: HeadModel) -> Features:
    """Return the menu's features, look after look, each squeezed into 0 to 1 as x / (1 + x)."""
    features = menu.describe(stakes, head).ravel()
    return (features / (1 + features)).astype(np.float32)


class PolicyArbiter(ABC):
    """Runs a policy that was trained in an environment. It needs no Gymnasium."""

    menu: ClassVar[type[Menu]]  # the environment's

    def __init__(self, settings: Settings, context: Context) -> None:
        self._menu = self.menu()

    @abstractmethod
    def act(self, observation: Features) -> int:
        """Return the action for one of the environment's observations."""

    def choose(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        return self._menu.look(int(self.act(observe(self._menu, stakes, head))))
