"""Choosing one view for all the steering behaviours, with an eye that lands within the step."""

from collections.abc import Mapping

import numpy as np

from taskgaze.arbiters.protocols import HeadModel, Look
from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import NOW, Stakes

_AIMS_EACH, _FINALISTS = 3, 4
_RAISED_VIEWS = 0.3  # a higher view holds the same thing, and more of the ground to come
_AHEAD_S = np.array([0.0, 0.6])


def best_shared_view(stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
    """Return the view that leaves the least at stake, among all behaviours, now and a little on."""
    losses = {name: held.loss_per_s(NOW)[0] for name, held in stakes.items()}
    aims_rad = np.vstack(
        [held.aims_rad(0.0)[np.argsort(-losses[n])[:_AIMS_EACH]] for n, held in stakes.items()]
    )
    raised_rad = aims_rad + np.array([0.0, _RAISED_VIEWS * head.lens.vfov_rad])
    views_rad = head.reachable(np.vstack([aims_rad, raised_rad]))
    covered = {name: held.p_seen(views_rad, 0.0) * losses[name] for name, held in stakes.items()}
    finalists = np.argsort(-np.hstack(list(covered.values())).sum(axis=1))[:_FINALISTS]
    left = np.array([_at_stake_after(stakes, views_rad[view]) for view in finalists])
    best = finalists[left.argmin()]

    winner = max(covered, key=lambda name: covered[name][best].sum())
    thing = stakes[winner].names[covered[winner][best].argmax()]
    pan_rad, tilt_rad = views_rad[best].tolist()
    reason = f"this view leaves the least at stake, and serves {winner} most; looking at {thing}"
    return Look(pan_rad, tilt_rad, winner, reason)


def _at_stake_after(stakes: Mapping[str, Stakes], view_rad: Array) -> float:
    after = (held.after_look(view_rad, 0.0) for held in stakes.values())
    return sum(float(held.loss_per_s(_AHEAD_S).sum()) for held in after)
