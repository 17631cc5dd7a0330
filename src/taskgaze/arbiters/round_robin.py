"""The baseline that takes turns."""

from collections.abc import Mapping

from taskgaze.arbiters.one_winner import OneWinner
from taskgaze.behaviours import Stakes


class RoundRobin(OneWinner):
    """Each behaviour in turn, whatever is at stake."""

    _turns = 0

    def pick(self, stakes: Mapping[str, Stakes]) -> tuple[str, str]:
        winner = list(stakes)[self._turns % len(stakes)]
        self._turns += 1
        return winner, f"it is the turn of {winner}"
