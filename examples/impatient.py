"""An arbiter: most-to-gain, made to come back to whoever has waited long."""

from collections.abc import Mapping

from taskgaze import settings
from taskgaze.arbiters.one_winner import OneWinner
from taskgaze.behaviours.protocols import Stakes, bid
from taskgaze.robot import Context


class Impatient(OneWinner):
    """Each turn without a look raises a behaviour's bid."""

    class Settings(settings.Settings):
        """At 0 this is most-to-gain; when large, round robin."""

        raise_a_turn: float = 0.02

    def __init__(self, settings: Settings, context: Context) -> None:
        super().__init__(settings, context)
        self._raise = settings.raise_a_turn
        self._waited: dict[str, int] = {}

    def pick(self, stakes: Mapping[str, Stakes]) -> tuple[str, str]:
        waited = self._waited = {name: self._waited.get(name, 0) + 1 for name in stakes}
        winner = max(stakes, key=lambda name: bid(stakes[name]) + self._raise * waited[name])
        turns = waited.pop(winner)
        return winner, f"{winner} bids the most, after waiting {turns} turns"
