"""Choosing which steering behaviour perceives next, where only the winner does."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from taskgaze.arbiters.lookahead import ballot
from taskgaze.arbiters.lookahead.network import Network
from taskgaze.behaviours.protocols import Prospect

SHIPPED_POLICY = Path(__file__).with_name("walking.npz")
OUTPUTS = 2  # a look's extra cost, and the part of the state's cost that only training needs
MOST_UNEQUAL = 4.0  # the ratio of importances up to which it is trained


@lru_cache(maxsize=1)
def _shipped() -> Network:
    return Network.load(SHIPPED_POLICY, ballot.FEATURES, OUTPUTS)


def load_policy(file: Path | None = None) -> Network:
    """Return the policy in a file, or the one that ships."""
    return Network.load(file, ballot.FEATURES, OUTPUTS) if file else _shipped()


def single_precision(policy: Network) -> ballot.Layers:
    """Return the layers as the compiled code takes them."""
    return tuple(
        (np.ascontiguousarray(weights, np.float32), biases.astype(np.float32))
        for weights, biases in policy.layers
    )


def is_familiar(prospects: Sequence[Prospect]) -> bool:
    """Say whether these behaviours are like those on which the policy is trained."""
    importances = [each.importance for each in prospects]
    actions = {len(each.mean_q) for each in prospects}
    comparable = max(importances) <= MOST_UNEQUAL * min(importances)
    return comparable and len(actions) == 1 and actions.pop() >= ballot.ACTIONS


class Walking:
    """Gives each look to the behaviour after which a learned policy expects the least loss."""

    def __init__(self, policy: Network) -> None:
        self._layers = single_precision(policy)
        self._names: list[str] = []
        self._history = ballot.no_history(0)

    def pick(self, prospects: Mapping[str, Prospect]) -> tuple[str, str]:
        """Return the winner's name and why it won."""
        if (names := list(prospects)) != self._names:
            self._names, self._history = names, ballot.no_history(len(names))
        features, seated = ballot.describe(tuple(prospects.values()), self._history)
        chosen = seated[ballot.best_seat(self._layers, features, len(seated))]
        ballot.note_look(self._history, chosen)
        winner, highest = names[chosen], names[seated[0]]
        if winner == highest:
            return winner, f"{winner} stands to lose the most, now and in the steps to come"
        return (
            winner,
            f"{highest} bids more, but a look for {winner} saves more over the next steps",
        )
