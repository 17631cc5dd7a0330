"""One call for any search: a model found by name, behind the checks that all of them share."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import inf, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from taskgaze.arrays import Image
from taskgaze.errors import InputError, suggest
from taskgaze.plugins import Choice, Configured, Registry
from taskgaze.priority.grids import resize, to_pixels
from taskgaze.priority.images import as_rgb
from taskgaze.priority.loading import (
    MAPS,
    PriorityMap,
    Template,
    make_target,
    require_smaller_template,
    require_target_kind,
)
from taskgaze.priority.protocols import Target
from taskgaze.priority.selection import scanpath
from taskgaze.robot import DEFAULT_PRIORITY
from taskgaze.search.protocols import Look, Scene, Searcher

DEFAULT = "likeliest"
IMAGE_DEG = 30.0  # what an image's longer side is taken to span

SEARCHERS: Registry[Searcher] = Registry(
    "search model",
    "taskgaze.searchers",
    {
        "ccf": "taskgaze.search.deep.ccf:Ccf",
        "chance": "taskgaze.search.models.floors:Chance",
        "centre-prior": "taskgaze.search.models.floors:CentrePrior",
        "curve-tracing": "taskgaze.search.models.tracing:CurveTracing",
        "deep-bcn": "taskgaze.search.deep.bcn:DeepBcn",
        "iconic": "taskgaze.search.models.iconic:Iconic",
        "irl": "taskgaze.search.deep.irl.model:Irl",
        "ivsn": "taskgaze.search.deep.ivsn:Ivsn",
        DEFAULT: "taskgaze.search.deep.likeliest:Likeliest",
        "masc": "taskgaze.search.models.masc:Masc",
        "selective-tuning": "taskgaze.search.tuning.model:SelectiveTuning",
        "tam": "taskgaze.search.models.tam:Tam",
    },
)


class Search:
    """A loaded model with its target. Call it with an image to get its fixations."""

    def __init__(self, recipe: Configured[Any], name: str, target: Target) -> None:
        require_target_kind(recipe, name, target.kind)
        self.name, self.target = name, target
        self.model: Searcher = (
            recipe.build(target)
            if is_searcher(recipe)
            else _ByMap(PriorityMap(recipe, name, target))
        )

    def __call__(
        self,
        rgb: ArrayLike,
        count: int,
        start_px: ArrayLike | None = None,
        degree_px: float | None = None,
    ) -> Iterator[Look]:
        """Yield `count` fixations, each worked out when it is asked for.

        Args:
            rgb: The image.
            count: How many, the start included.
            start_px: The x and y of the start; by default, the image's centre.
            degree_px: The size of a degree; by default, 1/30 of the longer side.
        """
        image, template = as_rgb(rgb), self.target.template
        require_smaller_template(template, image)
        if degree_px is not None and not 0.5 <= degree_px <= max(image.shape):
            raise InputError(f"A degree cannot be {degree_px} pixels; give a number such as 35.")
        last_px = np.array(image.shape[1::-1], float) - 1
        start = last_px / 2 if start_px is None else np.asarray(start_px, float)
        if start.shape != (2,) or not (np.abs(start - last_px / 2) <= last_px / 2 + 1).all():
            width_px, height_px = image.shape[1::-1]
            raise InputError(f"The start must be an x and a y in the {width_px}×{height_px} image.")
        most = getattr(self.model, "working_pixels", inf)
        scale = min(sqrt(most / (image.shape[0] * image.shape[1])), 1.0)
        small = _scaled(image, scale)
        scene = Scene(
            small,
            scale * (degree_px or max(image.shape[:2]) / IMAGE_DEG),
            to_pixels(start, image.shape, small.shape),
            None if template is None else _scaled(template, scale),
        )

        def enlarged(look: Look) -> Look:
            at_px = to_pixels(np.array([look.x_px, look.y_px]), small.shape, image.shape)
            x_px, y_px = np.clip(at_px, 0, last_px).round(6).tolist()
            return replace(look, x_px=x_px, y_px=y_px)

        return map(enlarged, self.model.looks(scene, count))


class _ByMap:
    """Any priority map, with the winner-take-all and inhibition of return of Koch and Ullman."""

    def __init__(self, priority: PriorityMap) -> None:
        self._priority = priority

    def looks(self, scene: Scene, count: int) -> Iterator[Look]:
        evidence = self._priority.evidence(scene.rgb)
        for each in scanpath(evidence, scene.rgb.shape, count, start_px=scene.start_px):
            yield Look(each.x_px, each.y_px, each.duration_s, evidence)


def load_searcher(
    name: str | None = None,
    target: str | None = None,
    template: Template | None = None,
    **settings: object,
) -> Search:
    """Load a search model or a priority map by name, or as `module:Class`.

    Args:
        name: Such as 'tam'. By default 'likeliest' for a target, and 'itti-koch' for none.
        target: What to look for, in words.
        template: Or a picture of it, at about its size in the image: a file or an array.
        **settings: The model's own settings.
    """
    wanted = make_target(target, template)
    name = name or default_for(wanted)
    return Search(configure(name, settings), name, wanted)


def default_for(target: Target) -> str:
    """Name the model to use when none is asked for."""
    return DEFAULT_PRIORITY if target.kind == "none" else DEFAULT


def configure(name: str, settings: Mapping[str, object]) -> Configured[Any]:
    """Find a search model or a map, and check its settings without loading any weights."""
    if ":" not in name and name not in (known := {**MAPS.targets, **SEARCHERS.targets}):
        raise InputError(f"Unknown model '{name}'. {suggest(name, known)}")
    choice = Choice.model_validate({**settings, "type": name})
    return (MAPS if name in MAPS.targets else SEARCHERS).configure(choice, name)


def is_searcher(recipe: Configured[Any]) -> bool:
    """Tell a search model from a priority map."""
    return hasattr(recipe.factory, "looks")


def _scaled(rgb: Image, scale: float) -> Image:
    return resize(rgb, tuple(max(round(scale * side), 1) for side in rgb.shape[:2]))
