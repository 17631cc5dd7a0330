"""Choosing one view for all the steering behaviours, with an eye that lands within the step."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from taskgaze.arbiters.protocols import HeadModel, Look
from taskgaze.behaviours.protocols import NOW, Stakes

_AIMS_EACH = 2
# The best view is seldom centred on any one thing, so views of the ground ahead are tried too.
_GROUND_AHEAD_RAD = np.radians(list(product(range(-36, 37, 9), range(-66, 0, 6))))
# What lies ahead goes on mattering for several steps, while what lies aside is soon passed.
_HALF_WORTH_PAN_RAD = np.radians(40)


def best_shared_view(stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
    """Return the view that takes in the most of all behaviours' loss, now and in steps to come."""
    losses = {name: held.loss_per_s(NOW)[0] for name, held in stakes.items()}
    aims_rad = [
        held.aims_rad(0.0)[np.argsort(-losses[name])[:_AIMS_EACH]] for name, held in stakes.items()
    ]
    views_rad = head.reachable(np.vstack([*aims_rad, _GROUND_AHEAD_RAD]))
    covered = {name: held.p_seen(views_rad, 0.0) * losses[name] for name, held in stakes.items()}
    lasting = 1 / (1 + (views_rad[:, 0] / _HALF_WORTH_PAN_RAD) ** 2)
    best = np.argmax(lasting * np.hstack(list(covered.values())).sum(axis=1))

    winner = max(covered, key=lambda name: covered[name][best].sum())
    thing = stakes[winner].names[covered[winner][best].argmax()]
    pan_rad, tilt_rad = views_rad[best].tolist()
    reason = f"this view takes in the most at stake, and serves {winner} most; looking at {thing}"
    return Look(pan_rad, tilt_rad, winner, reason)
