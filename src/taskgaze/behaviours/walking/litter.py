"""Pick up litter."""

from taskgaze.behaviours.walking.objects import GroundObjects
from taskgaze.routines.litter import LITTER_HEIGHT_M


class Litter(GroundObjects):
    """Steers to pass within reach of each piece, and fixates its centre."""

    label = "litter"
    centre_height_m = LITTER_HEIGHT_M / 2
