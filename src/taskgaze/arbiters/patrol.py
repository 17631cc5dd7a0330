"""The baseline that security cameras use: side to side at full speed."""

from collections.abc import Mapping

import numpy as np

from taskgaze.arbiters.protocols import HeadModel, Look
from taskgaze.behaviours import Stakes
from taskgaze.robot import Context
from taskgaze.settings import Settings

_SOON_S = np.array([1.0])
_TURN_WITHIN = 0.1  # of the view's width, so that a late frame does not keep it at the limit


class Patrol:
    """Sweeps between the pan limits whatever is at stake, at the tilt where the most is."""

    def __init__(self, settings: Settings, context: Context) -> None:
        self._leftwards = True

    def choose(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        right_rad, left_rad = head.settings.limits_rad[0]
        near_rad = _TURN_WITHIN * min(head.lens.hfov_rad, left_rad - right_rad)
        if head.pan_rad >= left_rad - near_rad:
            self._leftwards = False
        elif head.pan_rad <= right_rad + near_rad:
            self._leftwards = True
        losses = {name: held.loss_per_s(_SOON_S)[0] for name, held in stakes.items()}
        moment = sum(losses[name] @ held.aims_rad(0.0)[:, 1] for name, held in stakes.items())
        totals = {name: float(loss.sum()) for name, loss in losses.items()}
        total = sum(totals.values())
        return Look(
            left_rad if self._leftwards else right_rad,
            float(moment / total) if total > 0 else head.tilt_rad,
            max(totals, key=totals.__getitem__),
            f"patrolling to the {'left' if self._leftwards else 'right'}",
        )
