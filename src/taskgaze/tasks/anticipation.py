"""Raising the importance of the objects that someone will probably need next."""

from collections.abc import Mapping

import numpy as np

from taskgaze.behaviours.protocols import Stakes
from taskgaze.behaviours.weighted import WeightedStakes


def anticipate(
    stakes: Stakes, aliases: tuple[str, ...], next_objects: Mapping[str, float], gain: float
) -> Stakes:
    """Multiply each thing's loss by 1 + gain × the chance that the next step involves it.

    An object is matched by the thing's name, or by one of its behaviour's `aliases`.
    """
    of_all = max(next_objects.get(alias, 0.0) for alias in aliases)
    chances = [next_objects.get(name, of_all) for name in stakes.names]
    return WeightedStakes(stakes, 1 + gain * np.array(chances)) if any(chances) else stakes
