"""The part that simple arbiters share: give one behaviour its best look, and let it land."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from math import inf

import numpy as np

from taskgaze.arbiters.protocols import HeadModel, Look
from taskgaze.behaviours.protocols import NOW, Stakes
from taskgaze.robot import Context
from taskgaze.settings import Settings

_MAX_CANDIDATES = 12  # keeps the cost of aiming linear in the number of things


class OneWinner(ABC):
    """An arbiter that only has to pick a behaviour.

    Aiming is the same for every subclass, so a comparison among them is of the picking alone.
    """

    def __init__(self, settings: Settings, context: Context) -> None:
        self.rng = context.rng
        self._look: Look | None = None
        self._lands_s = -inf

    @abstractmethod
    def pick(self, stakes: Mapping[str, Stakes]) -> tuple[str, str]:
        """Return the winner's name and why it won."""

    def choose(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        # A slow head that changed its mind at every frame would never arrive anywhere.
        if self._look and head.stamp_s < self._lands_s and self._look.winner in stakes:
            return self._look
        winner, reason = self.pick(stakes)
        if head.is_fixed or not stakes[winner].names:
            return Look(head.pan_rad, head.tilt_rad, winner, reason)
        view_rad, thing = best_view(stakes[winner], head)
        pan_rad, tilt_rad = view_rad
        self._look = Look(pan_rad, tilt_rad, winner, f"{reason}; looking at {thing}")
        self._lands_s = head.stamp_s + float(head.travel_s(np.array(view_rad)))
        return self._look


def best_view(stakes: Stakes, head: HeadModel) -> tuple[tuple[float, float], str]:
    """Among the aims at a behaviour's things, find the one that takes in the most of its loss."""
    loss_per_s = stakes.loss_per_s(NOW)[0]
    candidates = np.argsort(-loss_per_s, kind="stable")[:_MAX_CANDIDATES]
    views_rad = head.reachable(stakes.aims_rad(0.0)[candidates])
    best = int(np.argmax(stakes.p_seen(views_rad, 0.0) @ loss_per_s))
    pan_rad, tilt_rad = views_rad[best].tolist()
    return (pan_rad, tilt_rad), stakes.names[candidates[best]]
