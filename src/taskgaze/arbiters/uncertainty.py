"""The baseline that looks where it knows least, whatever the knowledge is worth."""

from collections.abc import Mapping

from taskgaze.arbiters.one_winner import OneWinner
from taskgaze.behaviours import Stakes
from taskgaze.robot import Context
from taskgaze.settings import Settings

_DRIFT_M2_A_TURN = 0.1


class Uncertainty(OneWinner):
    """The behaviour that is least sure where its things are gets the look. Rewards play no part.

    It reads the stakes' `variance_m2`. Stakes with none are taken to drift since they last won.
    """

    def __init__(self, settings: Settings, context: Context) -> None:
        super().__init__(settings, context)
        self._won_at_turn: dict[str, int] = {}
        self._turn = 0

    def pick(self, stakes: Mapping[str, Stakes]) -> tuple[str, str]:
        self._turn += 1
        variances_m2 = {name: self._variance_m2(name, held) for name, held in stakes.items()}
        winner = max(variances_m2, key=variances_m2.__getitem__)
        self._won_at_turn[winner] = self._turn
        return winner, f"{winner} is the least sure, by {variances_m2[winner] ** 0.5:.2g} m"

    def _variance_m2(self, name: str, held: Stakes) -> float:
        stated: float | None = getattr(held, "variance_m2", None)
        turns = self._turn - self._won_at_turn.get(name, 0)
        return _DRIFT_M2_A_TURN * turns if stated is None else stated
