"""Visual search in an image: foveate, make a priority map, select, inhibit, decide to stop."""

from taskgaze.search.loading import SEARCHERS, Search, load_searcher
from taskgaze.search.loop import LoopSearcher, Parts
from taskgaze.search.protocols import Look, Scene, Searcher, Trail, Verdict

__all__ = [
    "SEARCHERS",
    "Look",
    "LoopSearcher",
    "Parts",
    "Scene",
    "Search",
    "Searcher",
    "Trail",
    "Verdict",
    "load_searcher",
]
