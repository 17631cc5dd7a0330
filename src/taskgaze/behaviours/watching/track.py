"""Knowing where each object of a label is."""

from collections.abc import Sequence
from math import radians

import numpy as np
from pydantic import Field

from taskgaze.arrays import Array
from taskgaze.behaviours.gaussian import GaussianStakes
from taskgaze.behaviours.protocols import NOW, BehaviourSettings, Stakes
from taskgaze.behaviours.watching.frames import (
    FrameClock,
    compile_sightings,
    directions_key,
    sightings,
)
from taskgaze.beliefs import flock, wander
from taskgaze.beliefs.cloud import PART_MASS, PART_SD, PART_VELOCITY
from taskgaze.beliefs.tracker import MAX_OBJECTS, Tracker
from taskgaze.geometry.angles import wrap
from taskgaze.geometry.reach import Reach
from taskgaze.geometry.view import View
from taskgaze.records import Observation, Track
from taskgaze.robot import Context

WORTH_A_SEARCH = 0.05  # the expected number of objects astray


class TrackObjects:
    """Loses its importance each second for each object further than the tolerance from its belief.

    One that is lost, or of a known count and not yet found, counts as further.
    """

    class Settings(BehaviourSettings):
        """What to track, and how well."""

        label: str = Field(min_length=1, description="The detector's name for the objects.")
        tolerance_deg: float = Field(
            8.0, ge=0.01, le=180, description="How far off a belief may be."
        )
        speed_deg_s: float = Field(
            10.0, ge=0, le=10_000, description="Root-mean-square speed of one, seen from the head."
        )
        count: int | None = Field(
            None, ge=1, le=MAX_OBJECTS, strict=True, description="How many there are, if known."
        )

    def __init__(self, settings: Settings, context: Context) -> None:
        self._label = settings.label
        self._tolerance_rad = radians(settings.tolerance_deg)
        self._speed_rad_s = radians(max(settings.speed_deg_s, 0.01))
        self._reach = Reach(context.camera.lens, context.head.limits_rad)
        self._clock = FrameClock(context.camera)
        self._tracker = Tracker(self._reach, self._speed_rad_s, settings.count, context.rng)
        # An empty frame of no length changes nothing, and has the compiling done before the first.
        self._tracker.update(View(self._reach.lens, 0.0, 0.0), 0.0, None)
        compile_sightings(self._reach.lens)
        self._summarise(0.0)
        self.stakes(None).loss_per_s(NOW)
        self.tracks()

    def update(self, seen: Observation, view: View) -> None:
        self._clock.tick(seen)
        found_rad: Array | None = None
        ids: list[str | None] = []
        if (measured := seen.measurements.get(directions_key(self._label))) is not None:
            found_rad = np.reshape([(*m.value, *np.diag(m.covariance)) for m in measured], (-1, 4))
            found_rad = found_rad[np.isfinite(found_rad).all(axis=1)][:MAX_OBJECTS]
        elif seen.detections is not None:
            own = [each for each in seen.detections if each.label == self._label]
            own = sorted(own, key=lambda each: -each.score)[:MAX_OBJECTS]
            found_rad, ids = sightings(own, view), [each.id for each in own]
        self._tracker.update(view, self._clock.dt_s, found_rad, ids, seen.all_round)
        self._summarise(view.odometry.yaw_rad)

    def _summarise(self, yaw_rad: float) -> None:
        tracker, lens = self._tracker, self._reach.lens
        self._yaw_rad = float(yaw_rad)
        self._parts, self._owners = flock.places(
            tracker.targets, tracker.best, lens.hfov_rad, lens.vfov_rad
        )

    def tracks(self) -> Sequence[Track]:
        tracker, middle_rad = self._tracker, self._reach.middle_rad
        rows = flock.estimates(
            tracker.targets,
            tracker.models,
            tracker.best,
            self._parts,
            self._owners,
            self._tolerance_rad,
        ).tolist()
        return [
            Track(
                self._label,
                str(number),
                middle_rad + wrap(pan_rad - self._yaw_rad - middle_rad),
                tilt_rad,
                ((pan_rad2, 0.0), (0.0, tilt_rad2)),
            )
            for number, (pan_rad, tilt_rad, pan_rad2, tilt_rad2) in zip(
                tracker.targets["number"].tolist(), rows, strict=True
            )
        ]

    def stakes(self, others_q: Array | None) -> Stakes:
        tracker, parts, owners = self._tracker, self._parts, self._owners
        targets, best, cells = tracker.targets.copy(), tracker.best, tracker.coverage
        names = [f"{self._label} {number}" for number in targets["number"][owners].tolist()]
        means_rad = flock.from_base(parts, self._yaw_rad, self._reach.middle_rad)
        velocity_rad_s, sd_rad = parts[:, PART_VELOCITY:PART_SD], parts[:, PART_SD:]
        unseen_s = targets["unseen_s"][owners]
        astray = tracker.astray
        per_unseen_s = None
        if astray > WORTH_A_SEARCH:
            per_unseen_s = astray * cells.prior / (cells.prior @ cells.unseen_s + 1e-9)
            names += [f"{self._label}, not found: {place}" for place in cells.names]
            means_rad = np.concatenate([means_rad, cells.aims_rad])
            velocity_rad_s = np.concatenate([velocity_rad_s, np.zeros_like(cells.aims_rad)])
            sd_rad = np.concatenate([sd_rad, np.broadcast_to(cells.sd_rad, cells.aims_rad.shape)])
            unseen_s = np.concatenate([unseen_s, cells.unseen_s])

        def cost(then_s: Array) -> Array:
            off = flock.p_off(targets, tracker.models, best, owners, then_s, self._tolerance_rad)
            off *= parts[:, PART_MASS]
            if per_unseen_s is None:
                return off
            # Time adds nothing to those astray; a look rules a place out.
            hidden = per_unseen_s * np.minimum(then_s, unseen_s)[:, len(owners) :]
            return np.concatenate([off, hidden], axis=1)

        models = tracker.models[0, best[0]], tracker.models[1, best[1]]
        return GaussianStakes(
            self._reach.lens,
            names,
            means_rad,
            unseen_s,
            cost,
            sd_rad=sd_rad,
            velocity_rad_s=velocity_rad_s,
            memory_s=float(models[0][wander.MEMORY]),
            spread_rad_s=np.array([model[wander.SPEED] / 2 for model in models]),
        )
