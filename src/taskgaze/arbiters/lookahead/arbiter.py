"""The default arbiter, which picks the policy that suits the head."""

from collections.abc import Mapping

from pydantic import Field

from taskgaze import settings
from taskgaze.arbiters.lookahead import walking, watching
from taskgaze.arbiters.lookahead.glancing import Glancing
from taskgaze.arbiters.protocols import Arbiter, HeadModel, Look
from taskgaze.behaviours import Stakes
from taskgaze.robot import Context


class Lookahead:
    """Values a look by all that follows from it: the turn, what shares the view, and what waits."""

    class Settings(settings.Settings):
        """Policies refitted with `taskgaze train`."""

        walking_policy: settings.RelativePath | None = Field(
            None, description="From `taskgaze train walking`. By default, the one that ships."
        )
        watching_policy: settings.RelativePath | None = Field(
            None, description="From `taskgaze train watching`. By default, the one that ships."
        )

    def __init__(self, settings: Settings, context: Context) -> None:
        self._policy: Arbiter
        if looks_land_at_once(context):
            self._policy = Glancing(walking.load_policy(settings.walking_policy), context)
        else:
            self._policy = watching.Watching(
                watching.load_policy(settings.watching_policy), context
            )

    def choose(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        return self._policy.choose(stakes, head)


def looks_land_at_once(context: Context) -> bool:
    """Say whether the head can pan from its middle to either limit between two frames."""
    right_rad, left_rad = context.head.limits_rad[0]
    return (left_rad - right_rad) / 2 <= context.head.max_speed_rad_s / context.camera.rate_hz
