"""The combined source model of Ehinger, Hidalgo-Sotelo, Torralba and Oliva (2009).

Its equation 1 is M = saliency^g1 × target features^g2 × context^g3. The paper's target features
came from a pedestrian detector; here they come from OWL-ViT, or from correlation with a template.
"""

from collections.abc import Callable
from typing import Annotated, Literal, cast

import numpy as np
from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, field_validator

from taskgaze.arrays import Image
from taskgaze.priority.classic.statistical import rarity
from taskgaze.priority.combined.context import gist, stripe
from taskgaze.priority.fitted import FittedSettings, load_fitted
from taskgaze.priority.grids import Map, Shape, grid_of, low_pass, resize
from taskgaze.priority.matching import correlation
from taskgaze.priority.protocols import Target
from taskgaze.priority.pyramids import finest_level

PAPER_EXPONENTS = (0.1, 0.85, 0.05)
ORACLE_SD = 0.1
UNKNOWN_HEIGHT, UNKNOWN_SD = 0.5, 0.25

_Exponent = Annotated[float, Field(ge=0, le=10)]


class EhingerSettings(FittedSettings):
    """What `ehinger` takes."""

    exponents: Literal["paper", "fitted"] | tuple[_Exponent, _Exponent, _Exponent] = Field(
        "fitted", description="Of saliency, target features and context; [0, 0, 1] is one alone."
    )
    context_height: float | None = Field(
        None, ge=0, le=1, description="The context oracle: the likely height, 0 at the top."
    )

    @field_validator("exponents", mode="wrap")
    @classmethod
    def _explain(cls, value: object, check: ValidatorFunctionWrapHandler) -> object:
        try:
            return check(value)
        except ValidationError:
            raise ValueError("give paper, fitted, or three numbers such as [0, 1, 0]") from None


class Ehinger:
    """The product of three sources of guidance."""

    Settings = EhingerSettings
    targets = ("text", "template")

    def __init__(self, settings: EhingerSettings, target: Target) -> None:
        self._target, self._oracle_height = target, settings.context_height
        self._fitted = load_fitted(settings.weights, "ehinger")
        named = {"paper": PAPER_EXPONENTS, "fitted": self._fitted["exponents"]}
        self._exponents = np.array(named.get(str(settings.exponents), settings.exponents))

    def evidence(self, rgb: Image) -> Map:
        grid = source_grid(rgb.shape)
        sources: tuple[Callable[[], Map], ...] = (
            lambda: resize(rarity(finest_level(rgb)), grid),
            lambda: target_features(rgb, self._target),
            lambda: stripe(*self._context(rgb), grid),
        )
        log_map = np.zeros(grid, np.float32)
        for source, exponent in zip(sources, self._exponents, strict=True):
            if exponent:
                log_map += exponent * log_source(source())
        return cast(Map, np.exp(log_map - log_map.max()))

    def _context(self, rgb: Image) -> tuple[float, float]:
        """Return the likely height of the target, and its standard deviation."""
        if self._oracle_height is not None:
            return self._oracle_height, ORACLE_SD
        fitted, categories = self._fitted, self._fitted["categories"].tolist()
        if (name := (self._target.text or "").lower()) not in categories:
            return UNKNOWN_HEIGHT, UNKNOWN_SD
        row = categories.index(name)
        height = gist(rgb) @ fitted["gist_weights"][row] + fitted["offsets"][row]
        return float(height), float(fitted["sds"][row])


def source_grid(shape: tuple[int, ...]) -> Shape:
    """Return the rows and columns on which the sources are multiplied."""
    return grid_of(shape, 80 * 60)


def log_source(source: Map) -> Map:
    """Return the logarithm of a source scaled to a height of 1, kept finite."""
    return cast(Map, np.log(source / max(float(source.max()), 1e-30) + np.float32(1e-6)))


def target_features(rgb: Image, target: Target) -> Map:
    """Give each place the highest score of any window that covers it, and blur."""
    grid = source_grid(rgb.shape)
    if target.template is not None:
        scores = resize(np.exp(10 * correlation(rgb, target.template)), grid)
    else:
        from taskgaze.priority.learned.detector import load_detector

        found = load_detector().detect(rgb, (str(target.text),))
        scores = found.highest(found.chances[0], grid)
    return low_pass(scores, cycles_per_image=8)
