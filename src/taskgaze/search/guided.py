"""The models that are one map of the target, with any retina before it and any selector after."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Literal

from pydantic import Field

from taskgaze.arrays import Array, Image
from taskgaze.priority.grids import Map, grid_of, resize
from taskgaze.search.averaging import PopulationAverage
from taskgaze.search.colliculus import collicular_winner
from taskgaze.search.inhibition import Tags
from taskgaze.search.loop import LoopSearcher, Parts
from taskgaze.search.protocols import Scene, Trail, Verdict
from taskgaze.search.retina import RETINAS
from taskgaze.settings import RelativePath, Settings

Retina = Literal["none", "transform", "cumulative", "two-resolution"]
Selector = Literal["peak", "averaging", "colliculus"]
Mapper = Callable[[Image], Map]

_CELLS = 160 * 120


class CategorySettings(Settings):
    """What a model takes that learns words from exemplars."""

    category: RelativePath | None = Field(
        None, description="From `taskgaze train category`; only 'bottle' ships."
    )


class GuidedSettings(CategorySettings):
    """The parts that may be exchanged."""

    retina: Retina | None = Field(None, description="By default, the model's own.")
    select: Selector | None = Field(None, description="By default, the model's own.")


class GuidedSearcher(LoopSearcher):
    """A subclass supplies the map, and names its paper's retina and selector."""

    Settings: type[GuidedSettings] = GuidedSettings
    targets: tuple[str, ...] = ("text", "template")
    retina: Retina = "none"
    select: Selector = "peak"

    def __init__(self, settings: GuidedSettings) -> None:
        self.retina, self.select = settings.retina or self.retina, settings.select or self.select

    @abstractmethod
    def mapper(self, scene: Scene) -> Mapper:
        """Return what turns the image, as the eye has it, into a map of the target."""

    def decide(self, priority: Map, trail: Trail) -> Verdict | None:
        """Say whether to stop. Most papers leave that to the experimenter."""
        return None

    def parts(self, scene: Scene) -> Parts:
        mapper, grid = self.mapper(scene), grid_of(scene.rgb.shape, _CELLS)
        unchanging = resize(mapper(scene.rgb), grid) if self.retina == "none" else None
        selectors: dict[Selector, Callable[[Map, Trail], Array]] = {
            "peak": peak,
            "averaging": PopulationAverage(),
            "colliculus": collicular_winner,
        }
        return Parts(
            foveate=RETINAS[self.retina],
            guide=lambda seen, _: resize(mapper(seen), grid) if unchanging is None else unchanging,
            decide=self.decide,
            inhibit=Tags(only_peaks=self.select != "colliculus"),
            select=selectors[self.select],
        )


def peak(priority: Map, trail: Trail) -> Array:
    """Select by winner-take-all."""
    return trail.scene.peak_px(priority)
