"""The baseline that follows a timetable."""

from collections.abc import Mapping

from pydantic import Field

from taskgaze import settings
from taskgaze.arbiters.one_winner import OneWinner
from taskgaze.behaviours import Stakes
from taskgaze.robot import Context

# The best cycle that `python -m benchmarks.tune_schedule` finds on walk-paper.
TUNED_FOR_THE_WALK = ("pavement", "obstacles", "litter", "obstacles", "litter")


class Schedule(OneWinner):
    """Repeats one cycle of looks, whatever is at stake. Those switched off lose their turns."""

    class Settings(settings.Settings):
        """The cycle."""

        order: tuple[str, ...] = Field(
            (),
            max_length=1000,
            description="Behaviours' names, which may repeat. By default the cycle tuned for the "
            "walk's three behaviours, and one turn each for any others.",
        )

        @property
        def behaviours_named(self) -> tuple[str, tuple[str, ...]]:
            """The field that names behaviours, and the names, for the file's check."""
            return "order", self.order

    def __init__(self, settings: Settings, context: Context) -> None:
        super().__init__(settings, context)
        self._order = settings.order
        self._turns = 0

    def pick(self, stakes: Mapping[str, Stakes]) -> tuple[str, str]:
        order = self._order or (TUNED_FOR_THE_WALK if set(stakes) == {*TUNED_FOR_THE_WALK} else ())
        cycle = [name for name in order if name in stakes] or list(stakes)
        winner = cycle[self._turns % len(cycle)]
        self._turns += 1
        return winner, f"the schedule says {winner}"
