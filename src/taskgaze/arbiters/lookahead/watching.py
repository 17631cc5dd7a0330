"""Lookahead for a head that takes many frames to cross its reach."""

from collections.abc import Mapping
from functools import lru_cache
from math import ceil
from pathlib import Path

import numpy as np

from taskgaze.arbiters.lookahead import profile
from taskgaze.arbiters.lookahead.errands import Fixations, due_first
from taskgaze.arbiters.lookahead.network import Network
from taskgaze.arbiters.lookahead.profile import DIRECTION, PAN, SPEED_SHARE, TILT_GOAL
from taskgaze.arbiters.lookahead.reckoning import Reckoning
from taskgaze.arbiters.lookahead.rest import Rest
from taskgaze.arbiters.lookahead.things import Things
from taskgaze.arbiters.most_to_gain import MostToGain
from taskgaze.arbiters.protocols import HeadModel, Look
from taskgaze.arrays import Array
from taskgaze.behaviours import Stakes
from taskgaze.geometry.reach import Reach
from taskgaze.robot import Context
from taskgaze.settings import Settings

SHIPPED_POLICY = Path(__file__).with_name("watching.npz")
_LONGEST_STEP = 0.95  # in views a frame: a faster sweep would skip things, and travel is cheap
_DEADLINE_SHARE = 0.1  # of all else at stake: what a place that is nearly due weighs in a sweep


def load_policy(file: Path | None = None) -> Network:
    """Read a sweeping policy; by default, the one that ships."""
    return Network.load(file, profile.FEATURES, len(profile.SPEEDS)) if file else _shipped()


@lru_cache(maxsize=1)
def _shipped() -> Network:
    return load_policy(SHIPPED_POLICY)


class Watching:
    """Runs errands first, rests if one view will do, and otherwise sweeps by a fitted policy.

    Frames are late, so it reckons where its commands have led the head, and plans from there.
    A head that outruns its camera jumps as most-to-gain would, in place of sweeping.
    """

    def __init__(self, policy: Network, context: Context) -> None:
        head = context.head
        self._policy, self._head = policy, head
        self._rig = profile.rig_of(
            Reach(context.camera.lens, head.limits_rad), head.max_speed_rad_s
        )
        self._crossing_s = float(self._rig[profile.CROSSING_S])
        self._reckoning = Reckoning(head.max_speed_rad_s, context.camera.delay_s)
        self._motion = np.array([0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0])
        self._features = np.zeros(profile.FEATURES)
        self._fixations, self._rest = Fixations(), Rest()
        self._jumps = MostToGain(Settings(), context)
        half_pan_rad = float(np.ptp(head.limits_rad[0])) / 2
        self._longest_step_rad = min(_LONGEST_STEP * context.camera.lens.hfov_rad, half_pan_rad)
        self._frame_s = 1 / context.camera.rate_hz
        self._stamp_s: float | None = None
        self._decided_s = -np.inf
        self._decide(np.zeros((0, 2)), np.zeros((0, 2)), np.zeros((len(profile.HORIZONS), 0)))

    def choose(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        """Choose the next look."""
        motion = self._motion
        motion[:2] = self._reckoning.update(head.stamp_s, head.pan_rad, head.tilt_rad)
        motion[profile.LAG] = motion[PAN] - head.pan_rad
        if self._stamp_s is None:
            motion[TILT_GOAL], motion[SPEED_SHARE] = head.tilt_rad, 0.0
        else:
            gap_s = min(head.stamp_s - self._stamp_s, self._crossing_s)
            self._frame_s += 0.3 * (gap_s - self._frame_s)
        self._stamp_s = head.stamp_s
        look = self._plan(stakes, head)
        self._reckoning.send(*self._head.clamp(look.pan_rad, look.tilt_rad))
        return look

    def _plan(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        things, motion, now_s = Things(stakes, self._crossing_s), self._motion, head.stamp_s
        if not things.loss.any():
            return self._go(motion[:2], next(iter(stakes)), "nothing is at stake")
        if (thing := due_first(things, self._rig, motion[:2])) is not None:
            winner, name = things.called(thing)
            return self._go(things.aims_rad[thing], winner, f"{name} is due for a look")
        if (thing := self._fixations.choose(things, self._rig, now_s)) is not None:
            winner, name = things.called(thing)
            reason = f"{name} needs a look of its own, at {things.loss[0, thing]:.2g} a second"
            return self._go(things.aims_rad[thing], winner, reason)
        timed, untimed = things.timed, things.loss.copy()
        untimed[:, timed] = 0.0
        loss = untimed if untimed.any() else things.loss
        if (view_rad := self._rest.choose(things.aims_rad, loss, self._rig)) is not None:
            winner, name = things.called(int(loss[-1].argmax()))
            return self._go(view_rad, winner, f"the view holds {name} and all else that matters")
        if loss is not untimed:
            winner, name = things.called(int(things.due_s.argmin()))
            return self._go(motion[:2], winner, f"waiting until {name} is due")
        if self._head.max_speed_rad_s * self._frame_s > self._longest_step_rad:
            jump = self._jumps.choose(stakes, head)
            return self._go(np.array([jump.pan_rad, jump.tilt_rad]), jump.winner, jump.reason)
        if len(timed):  # errands keep the deadlines; a sweep takes such a place in only in passing
            nearly_due = 1 - things.due_s[timed] / self._crossing_s
            loss[:, timed] = _DEADLINE_SHARE * loss[-1].sum() * nearly_due.clip(0.0, 1.0)
        return self._sweep_on(things, loss, now_s)

    def _go(self, goal_rad: Array, winner: str, reason: str) -> Look:
        motion = self._motion
        pan_rad, tilt_rad = self._head.clamp(*goal_rad.tolist())
        turn_rad = pan_rad - motion[PAN]
        moving = abs(turn_rad) > self._head.max_speed_rad_s * self._frame_s
        motion[DIRECTION] = np.sign(turn_rad) if moving else motion[DIRECTION]
        motion[SPEED_SHARE], motion[TILT_GOAL] = moving, tilt_rad
        self._decided_s = -np.inf
        return Look(pan_rad, tilt_rad, winner, reason)

    def _decide(self, aims_rad: Array, later_rad: Array, loss: Array) -> None:
        motion = self._motion
        frames = ceil(self._crossing_s / profile.DECISIONS_A_CROSSING / self._frame_s)
        motion[profile.PERIOD_S] = frames * self._frame_s
        motion[TILT_GOAL] = profile.best_tilt(aims_rad, loss, self._rig, motion)
        profile.describe(aims_rad, later_rad, loss, self._rig, motion, self._features)
        profile.take(int(self._policy(self._features).argmax()), motion)

    def _sweep_on(self, things: Things, loss: Array, now_s: float) -> Look:
        motion, rig = self._motion, self._rig
        if now_s - self._decided_s > motion[profile.PERIOD_S] - self._frame_s / 2:
            self._decide(things.aims_rad, things.later_rad, loss)
            self._decided_s = now_s
        share, direction = motion[SPEED_SHARE], motion[DIRECTION]
        ahead_rad = direction * (things.aims_rad[:, 0] - motion[PAN])
        served = ahead_rad > 0 if share == 1 else np.abs(ahead_rad) < rig[profile.HALF_ACROSS]
        thing = int(((loss[1] + 1e-12) * (served + 1e-9)).argmax())
        turn_rad = share * rig[profile.TOP_SPEED] * self._frame_s
        if share == 1:  # a far goal suits heads that ramp each move themselves
            turn_rad = max(3 * turn_rad, ahead_rad[thing])
        winner, name = things.called(thing)
        side = "left" if direction > 0 else "right"
        doing = (
            "staying on" if share == 0 else f"{'sweeping' if share == 1 else 'easing'} {side} for"
        )
        reason = f"{doing} {name}, with {things.loss[1, thing]:.2g} a second soon at stake"
        return Look(motion[PAN] + direction * turn_rad, motion[TILT_GOAL], winner, reason)
