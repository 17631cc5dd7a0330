"""The baseline that draws lots."""

from collections.abc import Mapping

from taskgaze.arbiters.one_winner import OneWinner
from taskgaze.behaviours import Stakes


class Random(OneWinner):
    """Any behaviour, with equal chance."""

    def pick(self, stakes: Mapping[str, Stakes]) -> tuple[str, str]:
        winner = list(stakes)[self.rng.integers(len(stakes))]
        return winner, f"{winner} was drawn by lot"
