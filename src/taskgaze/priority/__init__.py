"""Priority maps: from an image to where in it to look, and from a map to a series of looks."""

from taskgaze.priority.grids import Map
from taskgaze.priority.images import read_image
from taskgaze.priority.loading import MAPS, PriorityMap, load_model
from taskgaze.priority.protocols import PriorityModel, Target, VideoModel
from taskgaze.priority.selection import Fixation, scanpath

__all__ = [
    "MAPS",
    "Fixation",
    "Map",
    "PriorityMap",
    "PriorityModel",
    "Target",
    "VideoModel",
    "load_model",
    "read_image",
    "scanpath",
]
