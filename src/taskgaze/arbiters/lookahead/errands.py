"""Looks that a sweep would not get right: deadlines, and things that need more than a glance."""

from dataclasses import dataclass

import numpy as np

from taskgaze.arbiters.lookahead import profile
from taskgaze.arbiters.lookahead.things import Things
from taskgaze.arrays import Array

_GLANCE = 0.8  # of the half-view: how far off centre a deadline's place is taken to be seen
_MOST_DEADLINES = 8
_CONFIRM_S = 0.4  # until a late frame shows that one was met, and the head turns to the next
_OFF_CENTRE = 0.6  # of the half-view: a thing that a view this far off would miss needs centring
_OUTWEIGHS = 0.5  # of everything else at stake now
_SERVED = 0.5  # of its loss: a thing whose loss has not fallen to this has had no real look
_NEGLECT_CROSSINGS = 1.5


def due_first(things: Things, rig: Array, pose_rad: Array) -> int | None:
    """Return the thing to leave for now if every deadline is to be met, earliest first."""
    timed = things.timed
    if not len(timed):
        return None
    timed = timed[np.argsort(things.due_s[timed], kind="stable")[:_MOST_DEADLINES]]
    near_rad, clock_s = _GLANCE * rig[[profile.HALF_ACROSS, profile.HALF_UP]], 0.0
    for thing in timed:
        aim_rad = things.aims_rad[thing]
        next_rad = pose_rad.clip(aim_rad - near_rad, aim_rad + near_rad)
        clock_s += float(np.abs(next_rad - pose_rad).max()) / rig[profile.TOP_SPEED]
        if clock_s >= things.due_s[thing]:
            return int(timed[0])
        pose_rad, clock_s = next_rad, clock_s + _CONFIRM_S
    return None


@dataclass
class _Claim:
    name: tuple[str, str]
    since_s: float
    loss: float
    fixated: bool = False
    examined: bool = False


class Fixations:
    """Hands the head to the costliest thing, as most-to-gain would, when glances do not serve it.

    That is when its own stakes say that it must be centred, or when it has stayed the costliest
    for longer than a sweep takes. The policy was fitted on neither kind.
    """

    def __init__(self) -> None:
        self._claim: _Claim | None = None

    def choose(self, things: Things, rig: Array, now_s: float) -> int | None:
        """Return the thing to centre now, if any."""
        now, claim = things.loss[0], self._claim
        thing = things.find(*claim.name) if claim else None
        top = int(now.argmax())
        if claim is None or thing is None or self._is_over(claim, now[thing], now[top]):
            thing = top
            claim = self._claim = _Claim(things.called(top), now_s, now[top])
        crossing_s = rig[profile.CROSSING_S]
        if not claim.fixated and now[thing] > 0:
            neglected = now_s - claim.since_s > _NEGLECT_CROSSINGS * crossing_s
            if now[thing] > _OUTWEIGHS * (now.sum() - now[thing]):
                claim.fixated = neglected or (
                    not claim.examined and _needs_centring(things, thing, rig)
                )
                claim.examined = True
        return thing if claim.fixated else None

    @staticmethod
    def _is_over(claim: _Claim, loss: float, top_loss: float) -> bool:
        claim.loss = max(claim.loss, loss)
        return loss <= _SERVED * max(claim.loss, top_loss)


def _needs_centring(things: Things, thing: int, rig: Array) -> bool:
    aim_rad = things.aims_rad[thing]
    aside_rad = aim_rad + np.array([_OFF_CENTRE * rig[profile.HALF_ACROSS], 0.0])
    centred, aside = things.p_seen(thing, np.stack([aim_rad, aside_rad]))
    return bool(aside < centred / 3)
