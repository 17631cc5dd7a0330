"""`learned`: a small readout on a frozen, pretrained backbone, in the manner of DeepGaze."""

from typing import cast

import cv2
import numpy as np
from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.errors import InputError
from taskgaze.priority.fitted import FittedSettings
from taskgaze.priority.grids import Map
from taskgaze.priority.learned.design import load_readout, shipped_readout
from taskgaze.priority.learned.observer import Observer, logits_of, place_terms
from taskgaze.priority.learned.pretrained import DEFAULT_DETECTOR
from taskgaze.priority.protocols import Target

_TASKS = {"none": "free viewing", "text": "a target in words", "template": "a template"}
_SMOOTHING = 4  # the log map is enlarged this much, so that peaks are round
_IDLE_SHARE, _IDLE_NARROWNESS = 0.025, 6.0  # the share is for each unit of `centre_bias`


class LearnedSettings(FittedSettings):
    """What `learned` takes."""

    backbone: str | None = Field(None, description="The backbone's folder, in place of the hub.")
    detector: str = Field(DEFAULT_DETECTOR, description="OWL-ViT's name on the hub, or its folder.")
    centre_bias: float | None = Field(
        None, ge=0, le=20, description="A further pull to the centre; 0 is as fitted."
    )


class Learned:
    """One readout for free viewing, one for a target in any words, and one for a template."""

    Settings = LearnedSettings
    targets = ("none", "text", "template")

    def __init__(self, settings: LearnedSettings, target: Target) -> None:
        file = settings.weights
        self._fitted = load_readout(file) if file else shipped_readout(target.kind)
        if (kind := self._fitted.design.kind) != target.kind:
            raise InputError(f"{file}: was fitted for {_TASKS[kind]}, not {_TASKS[target.kind]}.")
        changes = settings.model_dump(include={"backbone", "centre_bias"}, exclude_none=True)
        self._design = self._fitted.design.model_copy(update=changes)
        self._observer, self._target = Observer(self._design, settings.detector), target

    def evidence(self, rgb: Image) -> Map:
        logits = logits_of(self._fitted, self._observer.inputs(rgb, self._target))
        return density_of(logits, self._design.centre_bias)


def density_of(logits: Map, centre_bias: float) -> Map:
    """Turn a readout's output into a smooth density, pulled a little further to the centre."""
    fine = cv2.resize(logits, None, fx=_SMOOTHING, fy=_SMOOTHING, interpolation=cv2.INTER_CUBIC)
    squared = place_terms((fine.shape[0], fine.shape[1]))[:2].sum(axis=0)
    drawn = np.exp(fine - fine.max() - centre_bias * squared)
    idle = np.exp(-_IDLE_NARROWNESS * squared)
    return cast(Map, drawn / drawn.sum() + _IDLE_SHARE * centre_bias * idle / idle.sum())
