"""The map that a robot file asks for: `camera.priority`."""

from dataclasses import dataclass
from functools import cached_property

from pydantic import Field

from taskgaze.errors import InputError
from taskgaze.plugins import Choice, Configured
from taskgaze.priority.loading import MAPS, PriorityMap, make_target, require_target_kind
from taskgaze.priority.protocols import PriorityModel, Target
from taskgaze.settings import RelativePath, Settings, locate, validate

_SECTION = "camera.priority"


class TargetSettings(Settings):
    """What the section takes beside the model's `type` and its own settings."""

    target: str | None = Field(None, description="What to look for, in words.")
    template: RelativePath | None = Field(None, description="A picture of what to look for.")


@dataclass(frozen=True)
class MapRequest:
    """A model and a target that have been checked. No weights are loaded before `priority`."""

    name: str
    recipe: Configured[PriorityModel]
    target: Target

    def __post_init__(self) -> None:
        require_target_kind(self.recipe, self.name, self.target.kind)

    @cached_property
    def priority(self) -> PriorityMap:
        """The loaded model."""
        return PriorityMap(self.recipe, self.name, self.target)


def requested_map(choice: Choice) -> MapRequest:
    """Check the section."""
    ours = {
        key: value for key, value in choice.options.items() if key in TargetSettings.model_fields
    }
    wanted = validate(TargetSettings, ours, choice.file, _SECTION)
    theirs = {key: value for key, value in choice.options.items() if key not in ours}
    recipe = MAPS.configure(
        validate(Choice, {**theirs, "type": choice.type}, choice.file), _SECTION
    )
    try:
        return MapRequest(choice.type, recipe, make_target(wanted.target, wanted.template))
    except InputError as error:
        raise InputError(locate(choice.file, _SECTION) + str(error)) from error
