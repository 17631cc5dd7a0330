"""The one loop that every search model runs, and the five parts in which they differ."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.priority.grids import Map
from taskgaze.priority.selection import WinnerTakeAll
from taskgaze.search.protocols import Look, Mask, Scene, Trail, Verdict


def unblurred(trail: Trail) -> Image:
    """Return the image itself."""
    return trail.scene.rgb


@dataclass(frozen=True, kw_only=True)
class Parts:
    """One search of one scene. The loop calls them in this order, once at each fixation.

    Attributes:
        foveate: Returns the image as the eye now has it.
        guide: Turns that into a non-negative priority map of any size.
        decide: Says whether the target is at the fovea, or nowhere.
        region: Returns what is attended, where that is more than a point.
        inhibit: Takes out of the map what needs no further look.
        select: Picks the next fixation from what is left.
    """

    foveate: Callable[[Trail], Image] = unblurred
    guide: Callable[[Image, Trail], Map]
    decide: Callable[[Map, Trail], Verdict | None] = lambda _priority, _trail: None
    region: Callable[[], Mask | None] = lambda: None
    inhibit: Callable[[Map, Trail], Map]
    select: Callable[[Map, Trail], Array]


class LoopSearcher(ABC):
    """A searcher that only has to supply the parts."""

    working_pixels = 512 * 384

    @abstractmethod
    def parts(self, scene: Scene) -> Parts:
        """Return the parts for a new search. They may keep state from one fixation to the next."""

    def looks(self, scene: Scene, count: int) -> Iterator[Look]:
        return run(self.parts(scene), scene, count)


def run(parts: Parts, scene: Scene, count: int) -> Iterator[Look]:
    """Yield that many fixations, the start first."""
    trail, network = Trail(scene, scene.start_px[None]), WinnerTakeAll()
    for _ in range(count):
        priority = parts.guide(parts.foveate(trail), trail)
        verdict, region = parts.decide(priority, trail), parts.region()
        left = parts.inhibit(priority, trail)
        # The weaker the best that is left, the longer it takes to win.
        _, duration_s = network.fire(np.array([left.max() / (priority.max() or 1.0)], float))
        x_px, y_px = trail.gaze_px.tolist()
        yield Look(x_px, y_px, duration_s, priority, verdict, region)
        trail = trail.then(parts.select(left, trail))
