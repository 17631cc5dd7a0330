"""The published arbiter (Sprague and Ballard 2003; Ballard and Hayhoe 2009, equation 2)."""

from collections.abc import Mapping

from taskgaze.arbiters.one_winner import OneWinner
from taskgaze.behaviours.protocols import Stakes, bid


class MostToGain(OneWinner):
    """The behaviour that expects to lose the most by not looking gets the look."""

    def pick(self, stakes: Mapping[str, Stakes]) -> tuple[str, str]:
        bids = {name: bid(held) for name, held in stakes.items()}
        winner = max(bids, key=bids.__getitem__)
        return winner, f"{winner} stands to lose the most, {bids[winner]:.2g} a second"
