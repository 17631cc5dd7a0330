"""Every behaviour's stakes, gathered into one set of arrays."""

from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate

import numpy as np

from taskgaze.arbiters.lookahead import profile
from taskgaze.arrays import Array
from taskgaze.behaviours import Stakes


class Things:
    """All n things at stake.

    Attributes:
        aims_rad: Their (n, 2) directions now.
        loss: Their (horizons, n) loss a second if nobody looks.
        due_s: The (n,) time left in which each must be seen; infinite if there is no deadline.
        timed: The indices of those that have a deadline.
    """

    def __init__(self, stakes: Mapping[str, Stakes], crossing_s: float) -> None:
        self._stakes = {name: held for name, held in stakes.items() if len(held.names)}
        self._crossing_s = crossing_s
        every = self._stakes.values()
        self._starts = [0, *accumulate(len(held.names) for held in every)]
        horizons_s = profile.HORIZONS * crossing_s
        self.aims_rad = self._aims_rad(0.0)
        self.loss = np.empty((len(horizons_s), len(self)))
        self.due_s = np.full(len(self), np.inf)
        for held, start, stop in zip(every, self._starts, self._starts[1:], strict=False):
            self.loss[:, start:stop] = held.loss_per_s(horizons_s)
            if (due_s := getattr(held, "due_s", None)) is not None:
                self.due_s[start:stop] = due_s
        (self.timed,) = (self.due_s < np.inf).nonzero()

    def __len__(self) -> int:
        return self._starts[-1]

    @cached_property
    def later_rad(self) -> Array:
        """Their (n, 2) directions at the horizon that the policy reads."""
        return self._aims_rad(profile.AIM_HORIZON * self._crossing_s)

    def _aims_rad(self, ahead_s: float) -> Array:
        aims = [held.aims_rad(ahead_s) for held in self._stakes.values()]
        return np.concatenate([np.empty((0, 2)), *aims])

    def _locate(self, thing: int) -> tuple[str, int]:
        group = bisect_right(self._starts, thing) - 1
        return list(self._stakes)[group], thing - self._starts[group]

    def called(self, thing: int) -> tuple[str, str]:
        """Return the name of a thing's behaviour, and its own."""
        behaviour, index = self._locate(thing)
        return behaviour, self._stakes[behaviour].names[index]

    def find(self, behaviour: str, name: str) -> int | None:
        """Return the thing that is called so, if it is still at stake."""
        if behaviour not in self._stakes or name not in (names := self._stakes[behaviour].names):
            return None
        return self._starts[list(self._stakes).index(behaviour)] + names.index(name)

    def p_seen(self, thing: int, views_rad: Array) -> Array:
        """Return the chance that each of (v, 2) views would take in one thing."""
        behaviour, index = self._locate(thing)
        return self._stakes[behaviour].p_seen(views_rad, 0.0)[:, index]
