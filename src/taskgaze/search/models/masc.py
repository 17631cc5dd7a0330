"""`masc`: the Model of Attention in the Superior Colliculus (Adeli, Vitu and Zelinsky 2017)."""

from pydantic import Field

from taskgaze.priority.loading import PriorityMap, configure, target_kinds
from taskgaze.priority.protocols import Target
from taskgaze.robot import DEFAULT_PRIORITY
from taskgaze.search.category import category_of
from taskgaze.search.guided import GuidedSearcher, GuidedSettings, Mapper
from taskgaze.search.models.tam import target_mapper
from taskgaze.search.protocols import Scene

# Populations sum what lies under them, so a broad low hill would beat any peak of the plain map.
_SHARPNESS = 4


class MascSettings(GuidedSettings):
    """What `masc` takes."""

    map: str | None = Field(
        None, description="Any priority map. By default TAM's, or itti-koch with no target."
    )


class Masc(GuidedSearcher):
    """Any map of the foveated image, with the colliculus to choose each saccade."""

    Settings = MascSettings
    targets = ("none", "text", "template")
    retina, select = "transform", "colliculus"

    def __init__(self, settings: MascSettings, target: Target) -> None:
        super().__init__(settings)
        self._map = settings.map or (DEFAULT_PRIORITY if target.kind == "none" else None)
        self._category = None if self._map else category_of(target, settings.category)
        self._text = target.text

    def mapper(self, scene: Scene) -> Mapper:
        if self._map:
            recipe = configure(self._map, {})
            is_blind = target_kinds(recipe) == ("none",)
            target = Target() if is_blind else Target(self._text, scene.template)
            plain: Mapper = PriorityMap(recipe, self._map, target).evidence
        else:
            plain = target_mapper(scene, self._category)
        return lambda rgb: plain(rgb) ** _SHARPNESS
