"""How well a look measures things in the paper's experiment."""

import numpy as np

from taskgaze.routines.ground import SIGHT_M

NEAR_SD_M, SD_PER_M = 0.02, 0.03  # of each coordinate of a sighting, which worsens with range

# An edge is sighted once a metre as far as the eye reaches, and a line is fitted to that.
_RANGES_M = np.arange(1.0, SIGHT_M + 1)
_PRECISIONS = (NEAR_SD_M + SD_PER_M * _RANGES_M) ** -2
EDGE_AHEAD_M = float(np.average(_RANGES_M, weights=_PRECISIONS))
_LEVERAGE = _PRECISIONS @ (_RANGES_M - EDGE_AHEAD_M) ** 2
EDGE_SD = np.array([_PRECISIONS.sum(), _PRECISIONS.sum(), _LEVERAGE]) ** -0.5  # x, y, direction
