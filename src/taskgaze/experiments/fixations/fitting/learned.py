"""Fitting `learned`'s readout, for whichever task the observers had."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from taskgaze.errors import InputError
from taskgaze.experiments.fixations.stimuli import Stimulus
from taskgaze.priority import Target, read_image
from taskgaze.priority.learned.backbone import load_backbone
from taskgaze.priority.learned.design import Design
from taskgaze.priority.learned.fitting import Example, example
from taskgaze.priority.learned.observer import Observer
from taskgaze.priority.learned.views import framings

MOST_STIMULI = 2000  # their features take 10 GB

# For words, the readout sees only how well places match, so that it learns no one target.
_WIDTHS = {"none": (64,), "text": (0, 0), "template": (0, 16, 16)}
_BLUR_DEG = 0.4
_LEAST_FIXATIONS_IN_A_CROP = 10


def design_for(stimuli: Sequence[Stimulus], backbone: str | None, centre_bias: float) -> Design:
    """Choose the design for the task in the data, on the default backbone or another DINOv2."""
    kinds = {each.target().kind for each in stimuli}
    if len(kinds) > 1:
        raise InputError("The data mixes free viewing, targets and templates; fit one at a time.")
    if len(stimuli) > MOST_STIMULI:
        raise InputError(f"There are more than {MOST_STIMULI} images, whose features fill memory.")
    kind, default = kinds.pop(), Design()
    source = backbone or default.backbone
    channels = load_backbone(source, default.layers).channels
    if kind != "none" and channels != default.channels:
        raise InputError(f"A search's readout builds on free viewing, so needs {default.backbone}.")
    return Design(
        kind=kind, backbone=source, channels=channels, widths=_WIDTHS[kind], centre_bias=centre_bias
    )


def examples_of(
    stimuli: Iterable[Stimulus], design: Design, detector: str, seed: int
) -> Iterator[list[Example]]:
    """Yield the views of each stimulus, the whole image first. A search is never cropped."""
    observer, rng = Observer(design, detector), np.random.default_rng(seed)
    for stimulus in stimuli:
        rgb, target, views = read_image(stimulus.image), stimulus.target(), []
        for framing in islice(framings(stimulus.shape, rng), 4 if design.kind == "none" else 2):
            places = framing.places(stimulus.places)
            places = places[((places >= 0) & (places <= 1)).all(axis=1)]
            if len(places) >= min(_LEAST_FIXATIONS_IN_A_CROP, len(stimulus.places)):
                view = framing.image(rgb)
                template = None if target.template is None else framing.image(target.template)
                seen = observer.inputs(view, Target(target.text, template), framing)
                shown = replace(stimulus, shape=(view.shape[0], view.shape[1]))
                density = shown.fixation_map(places, seen.place.shape[1:], _BLUR_DEG)
                views.append(example(seen, density, design))
        yield views
