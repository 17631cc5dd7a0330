"""One call for any map: a model found by name, behind the checks that all of them share."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from taskgaze.arrays import Image
from taskgaze.errors import InputError, TaskgazeError
from taskgaze.geometry.view import View
from taskgaze.heap import keep_freed_memory
from taskgaze.plugins import Choice, Configured, Registry
from taskgaze.priority.ego_motion import EgoMotion
from taskgaze.priority.grids import Map, as_density
from taskgaze.priority.images import as_rgb, read_image
from taskgaze.priority.protocols import PriorityModel, Target, VideoModel

MAX_TARGET_CHARACTERS = 200

MAPS: Registry[PriorityModel] = Registry(
    "priority model",
    "taskgaze.priority_models",
    {
        "aim": "taskgaze.priority.classic.aim:Aim",
        "bms": "taskgaze.priority.classic.bms:BooleanMaps",
        "centre": "taskgaze.priority.classic.centre:Centre",
        "ehinger": "taskgaze.priority.combined.ehinger:Ehinger",
        "gbvs": "taskgaze.priority.classic.gbvs:GraphBased",
        "guided-search": "taskgaze.priority.classic.guided_search:GuidedSearch",
        "itti-koch": "taskgaze.priority.classic.itti_koch:IttiKoch",
        "judd": "taskgaze.priority.classic.judd:Judd",
        "learned": "taskgaze.priority.learned.model:Learned",
        "statistical": "taskgaze.priority.classic.statistical:Statistical",
        "sun": "taskgaze.priority.classic.sun:Sun",
        "surprise": "taskgaze.priority.classic.surprise:Surprise",
    },
)

Template = str | Path | Image


class PriorityMap:
    """A loaded model with its target. Call it with an image to get that image's map."""

    def __init__(self, recipe: Configured[PriorityModel], name: str, target: Target) -> None:
        require_target_kind(recipe, name, target.kind)
        self.name, self.target = name, target
        self.model = recipe.build(target)
        self._ego_motion = EgoMotion()
        keep_freed_memory()

    def __call__(self, rgb: ArrayLike) -> Map:
        """Return a non-negative map of the image's height and width, which sums to 1."""
        image = self._checked(rgb)
        return as_density(self.evidence(image), image.shape)

    def evidence(self, rgb: ArrayLike) -> Map:
        """Return the map at the model's own resolution and scale, which is cheaper."""
        return self._valid(self.model.evidence(self._checked(rgb)))

    def next_frame(self, rgb: ArrayLike, view: View | None = None) -> Map:
        """Like `evidence`, for the next frame of a video, in which change counts too.

        Args:
            rgb: The frame.
            view: Where the camera pointed, so that its own turns can be taken out. Without it,
                the camera is taken to be still.
        """
        if not isinstance(self.model, VideoModel):
            return self.evidence(rgb)
        image = self._checked(rgb)
        return self._valid(self.model.next_evidence(image, self._ego_motion.advance(image, view)))

    def _checked(self, rgb: ArrayLike) -> Image:
        require_smaller_template(self.target.template, image := as_rgb(rgb))
        return image

    def _valid(self, evidence: ArrayLike) -> Map:
        values = np.asarray(evidence, np.float32)
        if values.ndim != 2 or not values.size or not 0 <= values.min() <= values.max() < np.inf:
            raise TaskgazeError(f"{self.name} must give a 2-D map of finite values, 0 or more.")
        return values


def load_model(
    name: str, target: str | None = None, template: Template | None = None, **settings: object
) -> PriorityMap:
    """Load a priority map by name, or as `module:Class`.

    Args:
        name: Such as 'itti-koch' or 'learned'.
        target: What to look for, in words.
        template: Or a picture of it: a file or an array.
        **settings: The model's own settings.
    """
    return PriorityMap(configure(name, settings), name, make_target(target, template))


def configure(name: str, settings: Mapping[str, object]) -> Configured[PriorityModel]:
    """Find a model and check its settings, without loading any weights."""
    return MAPS.configure(Choice.model_validate({**settings, "type": name}), name)


def make_target(text: str | None, template: Template | None) -> Target:
    """Check what a user asked to look for, and read the template if it is a file."""
    if text is not None and template is not None:
        raise InputError("Give a target or a template, not both.")
    if text is not None and not text.strip():
        raise InputError("The target is empty; say what to look for, such as 'bottle'.")
    if text is not None and len(text) > MAX_TARGET_CHARACTERS:
        raise InputError(f"The target is longer than {MAX_TARGET_CHARACTERS} characters.")
    if isinstance(template, str | Path):
        template = read_image(template)
    return Target(text and " ".join(text.split()), None if template is None else as_rgb(template))


def require_smaller_template(template: Image | None, image: Image) -> None:
    """Refuse a template that could not be part of the image."""
    if template is not None and np.greater(template.shape, image.shape).any():
        raise InputError(
            f"The template ({template.shape[1]}×{template.shape[0]}) is larger than the image "
            f"({image.shape[1]}×{image.shape[0]}); shrink it to about the size of the target."
        )


def target_kinds(recipe: Configured[PriorityModel]) -> tuple[str, ...]:
    """Return the kinds of target that a model takes, of 'none', 'text' and 'template'."""
    return tuple(getattr(recipe.factory, "targets", ("none",)))


def require_target_kind(recipe: Configured[PriorityModel], name: str, kind: str) -> None:
    """Refuse a target that the model would ignore, or the lack of one that it needs."""
    words = {"none": "no target", "text": "a target in words", "template": "a template"}
    if kind not in (kinds := target_kinds(recipe)):
        takes = " or ".join(words[each] for each in kinds)
        raise InputError(f"{name} takes {takes}, and was given {words[kind]}. 'learned' takes any.")
