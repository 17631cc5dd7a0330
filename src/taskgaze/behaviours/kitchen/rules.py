"""The rules of the kitchen, which the world and the behaviours both read."""

from enum import IntEnum
from typing import Literal

from pydantic import Field

from taskgaze.robot import Context
from taskgaze.settings import Settings, validate

TICK_S = 0.2
HOLD, REST = "hold", "rest"  # what a hand can do besides going somewhere with a `Verb`

Side = Literal["left", "right"]
Verb = Literal["grasp", "place", "release", "unscrew", "screw", "scoop", "spread", "pour"]


class Feel(IntEnum):
    """What a hand's touch tells it, reported as the joint `<side>_feel`."""

    MISSED = -1
    NOTHING = 0
    WORKING = 1
    DONE = 2


class KitchenRules(Settings):
    """What may differ from one kitchen to another, and what the behaviours are told of it."""

    sway_m: float = Field(
        0.01, gt=0, le=0.1, description="How far the body drifts in a second, unfelt, on each axis."
    )
    tolerance_m: float = Field(0.015, gt=0, le=0.04, description="A hand further off misses.")

    @staticmethod
    def of(context: Context) -> "KitchenRules":
        """Read the rules from the `world` section, whose other settings are the world's own."""
        shared = {k: value for k, value in context.rules.items() if k in KitchenRules.model_fields}
        return validate(KitchenRules, shared, context.file, "world")
