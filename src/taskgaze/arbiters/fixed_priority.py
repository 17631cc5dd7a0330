"""The baseline that most attention systems use: a ranking that never changes."""

from collections.abc import Mapping

from pydantic import Field

from taskgaze import settings
from taskgaze.arbiters.round_robin import RoundRobin
from taskgaze.behaviours.protocols import Stakes, bid
from taskgaze.robot import Context


class FixedPriority(RoundRobin):
    """The first behaviour in the file that needs a look gets it; if none does, they take turns."""

    class Settings(settings.Settings):
        """When a behaviour counts as needing a look."""

        needs_look_per_s: float = Field(0.05, ge=0, description="The least bid that counts.")

    def __init__(self, settings: Settings, context: Context) -> None:
        super().__init__(settings, context)
        self._needs_look_per_s = settings.needs_look_per_s

    def pick(self, stakes: Mapping[str, Stakes]) -> tuple[str, str]:
        for name, held in stakes.items():
            if bid(held) > self._needs_look_per_s:
                return name, f"{name} ranks first among those that need a look"
        return super().pick(stakes)
