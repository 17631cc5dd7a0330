"""An arbiter: the view that takes in the most loss for each second that it costs to get there."""

from collections.abc import Mapping

import numpy as np

from taskgaze import settings
from taskgaze.arbiters import HeadModel, Look
from taskgaze.behaviours import Stakes
from taskgaze.robot import Context


class GainPerSecond:
    """Unlike most-to-gain, it counts the turn, and every behaviour that a view would serve."""

    class Settings(settings.Settings):
        """What a look costs even with no turn."""

        look_s: float = 1.0

    def __init__(self, settings: Settings, context: Context) -> None:
        self._look_s = settings.look_s

    def choose(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        losses = {name: held.loss_per_s(np.zeros(1))[0] for name, held in stakes.items()}
        aims = [stakes[name].aims_rad(0.0)[np.argsort(-loss)[:8]] for name, loss in losses.items()]
        views_rad = head.reachable(np.vstack([(head.pan_rad, head.tilt_rad), *aims]))
        gains = {name: stakes[name].p_seen(views_rad, 0.0) @ loss for name, loss in losses.items()}
        rates = np.sum(list(gains.values()), axis=0) / (self._look_s + head.travel_s(views_rad))
        best = int(rates.argmax())
        winner = max(gains, key=lambda name: gains[name][best])
        pan_rad, tilt_rad = views_rad[best]
        return Look(
            pan_rad, tilt_rad, winner, f"this view gains {rates[best]:.2g} a second of turn"
        )
