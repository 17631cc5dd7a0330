"""The default arbiter, which picks the policy that suits the head."""

from collections.abc import Mapping

from pydantic import Field

from taskgaze import settings
from taskgaze.arbiters.lookahead.watching import Watching, load_policy
from taskgaze.arbiters.most_to_gain import MostToGain
from taskgaze.arbiters.protocols import Arbiter, HeadModel, Look
from taskgaze.behaviours import Stakes
from taskgaze.robot import Context


class Lookahead:
    """Values a look by all that follows from it: the turn, what shares the view, and what waits."""

    class Settings(settings.Settings):
        """Policies refitted with `taskgaze train`."""

        watching_policy: settings.RelativePath | None = Field(
            None, description="From `taskgaze train watching`. By default, the one that ships."
        )

    def __init__(self, settings: Settings, context: Context) -> None:
        self._policy: Arbiter
        if looks_land_at_once(context):
            self._policy = MostToGain(settings, context)
        else:
            self._policy = Watching(load_policy(settings.watching_policy), context)

    def choose(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        return self._policy.choose(stakes, head)


def looks_land_at_once(context: Context) -> bool:
    """Say whether the head can pan from its middle to either limit between two frames."""
    right_rad, left_rad = context.head.limits_rad[0]
    return (left_rad - right_rad) / 2 <= context.head.max_speed_rad_s / context.camera.rate_hz
