"""Any number of objects of one kind: which detection is whose, who is new, and who has gone."""

from collections.abc import Sequence
from math import log, pi, tan

import numpy as np
from scipy.optimize import linear_sum_assignment

from taskgaze.arrays import Array
from taskgaze.beliefs import flock, wander
from taskgaze.beliefs.cloud import shocks
from taskgaze.beliefs.coverage import Coverage
from taskgaze.beliefs.target import Indices, target_dtype
from taskgaze.beliefs.window import miss_chance, window
from taskgaze.geometry.reach import Reach
from taskgaze.geometry.view import View

MAX_OBJECTS = 500
EXAMINED_SHARE = 0.96  # a detector misses what the edge of the image cuts through
_SAMPLES = 128
_SHOCKS = 32  # sets of them, drawn once and then picked from
_GIVE_UP = 0.1  # the chance of being anywhere, below which an object is dropped
_LEAVES_PER_S = 1 / 40
_NEWCOMERS, _CLUTTER = 0.3, 0.02  # expected in the whole field, with no `count` and with one
_UNMATCHED = np.full(2 * MAX_OBJECTS, -1)
_SAME_ID = log(30)
_DOUBT_POWER = 6
_BLUR = 0.05  # of the image's width
_EVIDENCE_MEMORY, _EVIDENCE_FLOOR = 600, -40.0  # in detections, and in nats


class Tracker:
    """A Kalman filter for each object in view, and a cloud of samples for each that is not.

    Every filter runs under a bank of motion and noise models, and the label's detections vote
    on which to believe.

    Attributes:
        coverage: Where an object that is astray, or not yet found, may be.
        targets: The records of the objects that are reported.
        models: The bank, for pan and for tilt.
        best: The model in use on each axis.
        astray: How many are expected to be nowhere near a prediction, the unfound included.
    """

    def __init__(
        self, reach: Reach, speed_rad_s: float, count: int | None, rng: np.random.Generator
    ) -> None:
        lens = reach.lens
        self.coverage = Coverage(reach)
        self.models, self._evidence = wander.candidate_models(speed_rad_s, lens.hfov_rad)
        self.best: Indices = self._evidence.argmax(axis=1)
        self.targets = self._all = np.zeros(0, target_dtype(self.models.shape[1], _SAMPLES))
        self._count, self._rng = count, rng
        noise = shocks(rng, _SHOCKS, _SAMPLES)
        self._noise = (noise - noise.mean(axis=0)) / noise.std(axis=0)  # or samples would drift
        self.astray = float(count or 0)
        self._hints: dict[str, int] = {}
        self._numbered = 0
        self._search_luck = 1.0  # the chance that the search so far would have failed
        self._since_examined_s = 0.0
        self._blur_rad = _BLUR * lens.hfov_rad
        fovs_rad = lens.hfov_rad, lens.vfov_rad
        self._tangents = [EXAMINED_SHARE * tan(fov / 2) for fov in fovs_rad]
        self._field = field_of(reach)
        self._area_rad2 = 2 * min(self._field[1], pi) * min(2 * self._field[3], 1.0)

    @property
    def unfound(self) -> int:
        """How many of a known count have yet to be seen."""
        return max((self._count or 0) - len(self.targets), 0)

    def update(
        self,
        view: View,
        dt_s: float,
        found_rad: Array | None,
        ids: Sequence[str | None] = (),
        all_round: bool = False,
    ) -> None:
        """Take in a frame's (n, 4) sightings from the base, or None if it was not examined."""
        self._since_examined_s += dt_s
        missing = 1.0
        if found_rad is None:
            found_rad = np.empty((0, 4))
        else:
            missing, self._since_examined_s = miss_chance(self._since_examined_s), 0.0
        hiding = self.coverage.update(view, dt_s, missing, all_round)
        # The longer that a search fails, the more it doubts that things are at the usual tilts.
        searching = self._count and self.astray > 0.5
        self._search_luck = self._search_luck * hiding if searching else 1.0
        if searching or len(found_rad):
            self.coverage.learn(found_rad, dt_s, (1 - self._search_luck) ** _DOUBT_POWER)
        yaw_rad = view.odometry.yaw_rad
        if len(found_rad) or not dt_s:  # a frame of no length is there to compile every step
            found_rad = found_rad + np.array([yaw_rad, 0.0, 0.0, 0.0])
            matches = self._admit(self._associate(found_rad, ids, dt_s), len(found_rad))
        else:
            matches = _UNMATCHED[: len(self._all)]
        field = self._field.copy()
        field[0] += yaw_rad
        pick = int(self._rng.random() * (_SHOCKS - 1))
        flock.advance(
            self._all,
            self.models,
            self.best,
            self._evidence,
            matches,
            found_rad,
            self._noise[pick : pick + 2],
            window(float(view.pan_rad + yaw_rad), float(view.tilt_rad), *self._tangents),
            field,
            (missing, hiding),
            dt_s,
            0.0 if self._count else _LEAVES_PER_S,
        )
        if len(found_rad):
            self._choose_models(len(found_rad))
            self._remember(matches, ids)
        if len(self._all) > (self._count or 0):
            self._retire(matches, all_round)
        self.targets = self._all[: self._count or MAX_OBJECTS]
        self.astray = self.unfound + sum(self.targets["astray"].tolist())

    def _associate(self, found_rad: Array, ids: Sequence[str | None], dt_s: float) -> Indices:
        """Return each object's detection, or −1, by the likeliest assignment of them all."""
        matches = _UNMATCHED[: len(self._all)].copy()
        newcomers = self.unfound + _CLUTTER if self._count else _NEWCOMERS
        gains = flock.match_gains(
            self._all,
            self.models,
            self.best,
            dt_s,
            found_rad,
            self._blur_rad,
            self._area_rad2,
            newcomers,
        )
        if gains.size:
            rows = {number: row for row, number in enumerate(self._all["number"].tolist())}
            for column, hint in enumerate(ids):
                if (row := rows.get(self._hints.get(hint or "", -1))) is not None:
                    gains[row, column] += _SAME_ID
            chosen = linear_sum_assignment(np.maximum(gains, 0.0), maximize=True)
            matches[chosen[0]] = np.where(gains[chosen] > 0, chosen[1], -1)
        return matches

    def _admit(self, matches: Indices, detections: int) -> Indices:
        """Add a blank record for each detection that is nobody's."""
        unclaimed = sorted(set(range(detections)).difference(matches.tolist()))
        if not (unclaimed := unclaimed[: 2 * MAX_OBJECTS - len(matches)]):
            return matches
        blank = np.zeros(len(unclaimed), self._all.dtype)
        blank["number"] = self._numbered + 1 + np.arange(len(unclaimed))
        self._numbered += len(unclaimed)
        self._all = np.concatenate([self._all, blank], dtype=blank.dtype)
        return np.concatenate([matches, unclaimed])

    def _choose_models(self, detections: int) -> None:
        self._evidence -= self._evidence.max(axis=1, keepdims=True)
        self._evidence *= _EVIDENCE_MEMORY / (_EVIDENCE_MEMORY + detections)
        np.maximum(self._evidence, _EVIDENCE_FLOOR, out=self._evidence)
        self.best = self._evidence.argmax(axis=1)

    def _remember(self, matches: Indices, ids: Sequence[str | None]) -> None:
        if any(ids):
            found = dict(zip(self._all["number"].tolist(), matches.tolist(), strict=True))
            unseen = {hint: n for hint, n in self._hints.items() if found.get(n) == -1}
            seen = {hint: n for n, match in found.items() if match >= 0 and (hint := ids[match])}
            self._hints = unseen | seen

    def _retire(self, matches: Indices, all_round: bool) -> None:
        """Drop those that have gone, and any over the count."""
        targets, count = self._all, self._count
        if count is None:
            stays = matches >= 0 if all_round else targets["near"] + targets["astray"] > _GIVE_UP
        else:
            stays = (matches >= 0) | (np.arange(len(targets)) < count)
            # One too many is clutter, unless it is seen again while another goes unseen.
            for extra in np.flatnonzero(stays[count:] & (targets["hits"][count:] > 1)) + count:
                doubt = targets["unseen_s"][:count] / np.maximum(targets["kept"][:count], 0.01)
                if doubt[weakest := int(doubt.argmax())] > 1:
                    targets["number"][extra] = targets["number"][weakest]
                    targets[weakest], stays[extra] = targets[extra], False
        if not stays.all():
            self._all = targets[stays]


def field_of(reach: Reach) -> Array:
    """Return the middle and the half-size of all that the head can see, in pan and then tilt."""
    (right, left), (low, high) = reach.limits_rad
    across_rad, up_rad = left - right + reach.lens.hfov_rad, high - low + reach.lens.vfov_rad
    return np.array([(left + right) / 2, across_rad / 2, (low + high) / 2, up_rad / 2])
