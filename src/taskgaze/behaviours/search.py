"""Finding an object that was asked for, or making sure that it is not within reach."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import degrees, dist, exp
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field, StringConstraints

from taskgaze.arrays import Array
from taskgaze.behaviours.protocols import BehaviourSettings, Stakes
from taskgaze.behaviours.search_stakes import SearchStakes
from taskgaze.behaviours.watching.frames import FrameClock, directions_key, sightings
from taskgaze.beliefs.coverage import SEEN_SHARE
from taskgaze.beliefs.sightings import Sighting, Sightings
from taskgaze.beliefs.sphere import NARROWEST_VIEW_RAD, sphere_for
from taskgaze.beliefs.window import miss_chance
from taskgaze.geometry.angles import to_aims, to_rays
from taskgaze.geometry.reach import Reach
from taskgaze.geometry.view import View
from taskgaze.records import Observation, SearchRequest, SearchState, SearchStatus
from taskgaze.robot import CameraSettings, Context, HeadSettings

MAX_LABELS = 200  # that are remembered
_PATIENCE_S = 10.0  # each such wait adds the request's importance again, so none starves
_MOVED_SINCE = 0.2  # the least weight of a place that was seen to be empty before the request
_MEMORY_M = 2.0  # directions are as good as forgotten after the base has driven this far
_SURE_SHARE = 0.9 * SEEN_SHARE  # of the image; what is beyond it from every pose is out of reach


def _ascending(limits: tuple[float, float]) -> tuple[float, float]:
    if limits[0] > limits[1]:
        raise ValueError("give the lower limit first")
    return limits


_Label = Annotated[str, StringConstraints(min_length=1)]
_Metres = Annotated[float, Field(ge=-1000, le=1000)]
_Range = Annotated[tuple[_Metres, _Metres], AfterValidator(_ascending)]


class SearchSettings(BehaviourSettings):
    """What may be asked for, and where such things tend to be."""

    label: _Label | None = Field(None, description="Something to find as soon as the robot starts.")
    labels: tuple[_Label, ...] = Field(
        (), max_length=MAX_LABELS, description="What else it may be asked for, and so remembers."
    )
    heights_m: _Range = Field((0.0, 2.0), description="Above the ground.")
    distances_m: _Range = Field((1.0, 5.0), description="Along the ground.")
    overlooked_share: float = Field(
        0.02, ge=1e-4, le=0.5, description="It gives up once a miss is this unlikely."
    )
    memory_s: float = Field(600.0, gt=0, description="How long things tend to stay where they are.")

    def misfit(self, camera: CameraSettings, head: HeadSettings) -> tuple[str, str] | None:
        if min(camera.lens.hfov_rad, camera.lens.vfov_rad) < NARROWEST_VIEW_RAD:
            return "type", f"needs a view at least {degrees(NARROWEST_VIEW_RAD):.0f}° each way."
        return None


@dataclass
class _Job:
    request: SearchRequest
    opened_s: float
    prior: Array  # by cell
    overlooked: Array  # by cell: the chance that every frame since then would have missed it
    found: Sighting | None = None
    state: SearchState = SearchState.SEARCHING
    searched_share: float = 0.0


class Search:
    """Bids for the directions in which each object that was asked for is likeliest to be.

    It remembers what it sees whoever has the camera. An object counts as found once it has been
    detected twice, at least once since the request. Only examined frames count as looking.
    """

    Settings = SearchSettings

    def __init__(self, settings: SearchSettings, context: Context) -> None:
        self._settings, self._lens = settings, context.camera.lens
        self._reach = Reach(self._lens, context.head.limits_rad)
        self._sphere, self._clock = sphere_for(self._lens), FrameClock(context.camera)
        low_m, high_m = np.subtract(settings.heights_m, context.head.height_m).tolist()
        self._prior = self._sphere.prior((low_m, high_m), settings.distances_m)
        self._unseen = np.ones_like(self._prior)
        # Our own detectors look only for the file's labels; "not found" of another would be false.
        detector = context.camera.detector
        self._known = None if not detector or detector.type == "outside" else set(context.labels)
        self._memory = {label: Sightings() for label in context.labels}
        own = settings.label
        self._standing = [SearchRequest(id=own, label=own)] if own else []
        self._jobs: dict[str, _Job] = {}
        self._view: View | None = None
        self._now_s, self._since_examined_s = 0.0, 0.0
        self._follow_base(0.0)

    def _follow_base(self, yaw_rad: float) -> None:
        self._yaw_rad = yaw_rad
        aims_rad = self._from_base(self._sphere.aims_rad)
        within = self._reach.covers(aims_rad, _SURE_SHARE)
        self._cells, self._aims_rad = np.flatnonzero(within), aims_rad[within]
        self._names = [self._sphere.names[cell] for cell in self._cells]

    def _from_base(self, aims_rad: Array) -> Array:
        return self._reach.unwrapped(aims_rad - (self._yaw_rad, 0.0))

    def update(self, seen: Observation, view: View) -> None:
        self._clock.tick(seen)
        self._now_s = seen.stamp_s
        self._since_examined_s += self._clock.dt_s
        if view.odometry.yaw_rad != self._yaw_rad:
            self._follow_base(view.odometry.yaw_rad)
        self._age(view)
        asked = [*self._standing, *seen.searches]
        self._jobs = {
            request.id: self._job_for(request)
            for request in asked
            if self._known is None or request.label in self._known
        }
        if seen.detections is not None:
            self._examine(seen, view)
        for job in self._open_jobs():
            self._judge(job)

    def _age(self, view: View) -> None:
        now, before = view.odometry, (self._view or view).odometry
        driven_m = dist((now.x_m, now.y_m), (before.x_m, before.y_m))
        stayed = exp(-self._clock.dt_s / self._settings.memory_s - driven_m / _MEMORY_M)
        self._unseen, self._view = 1 - stayed * (1 - self._unseen), view
        for remembered in self._memory.values():
            remembered.age(stayed)

    def _job_for(self, request: SearchRequest) -> _Job:
        job = self._jobs.get(request.id)
        if job and job.request.label == request.label:
            job.request = request
            return job
        self._memory.setdefault(request.label, Sightings())
        prior = self._prior * np.maximum(self._unseen, _MOVED_SINCE)
        return _Job(request, self._now_s, prior, np.ones_like(prior))

    def _examine(self, seen: Observation, view: View) -> None:
        missing, self._since_examined_s = miss_chance(self._since_examined_s), 0.0
        kept = 0.0 if seen.all_round else np.where(self._sphere.shown(view), missing, 1.0)
        self._unseen = self._unseen * kept
        for job in self._open_jobs():
            job.overlooked = job.overlooked * kept
        for each in seen.detections or ():
            if each.label not in self._memory and len(self._memory) < MAX_LABELS:
                self._memory[each.label] = Sightings()
        for label, remembered in self._memory.items():
            detections = [each for each in seen.detections or () if each.label == label]
            told = [each.value for each in seen.measurements.get(directions_key(label), ())]
            if detections or told or remembered.things:
                aims_rad = np.reshape([*sightings(detections, view)[:, :2], *told], (-1, 2))
                rays = list(to_rays(aims_rad + np.array([self._yaw_rad, 0.0])))
                remembered.update(rays, view, missing, self._now_s)

    def _judge(self, job: _Job) -> None:
        prior = self._prior[self._cells]
        job.searched_share = 1 - float(prior @ job.overlooked[self._cells] / (prior.sum() or 1.0))
        for thing in self._memory[job.request.label].things:
            if thing.detections >= 2 and thing.seen_s >= job.opened_s:
                job.state, job.found = SearchState.FOUND, replace(thing)
                return
        if 1 - job.searched_share <= self._settings.overlooked_share and not self._leads(job):
            job.state = SearchState.NOT_FOUND

    def _leads(self, job: _Job) -> list[Sighting]:
        """Return the sightings that the head could check."""
        things = self._memory[job.request.label].things
        return [each for each in things if self._reach.covers(self._aim_rad(each), _SURE_SHARE)]

    def _aim_rad(self, thing: Sighting) -> Array:
        return self._from_base(to_aims(thing.ray))

    def _open_jobs(self) -> Sequence[_Job]:
        return [job for job in self._jobs.values() if job.state is SearchState.SEARCHING]

    def searches(self) -> dict[str, SearchStatus]:
        """Return how each search stands."""
        return {
            name: SearchStatus(
                job.request.label,
                job.state,
                job.searched_share,
                *(self._aim_rad(job.found).tolist() if job.found else ()),
            )
            for name, job in self._jobs.items()
        }

    def stakes(self, others_q: Array | None) -> Stakes:
        if not (jobs := self._open_jobs()):
            return SearchStakes(self._lens, (), np.empty((0, 2)), np.empty(0), 0, 1.0)
        by_cell, names, aims_rad, losses = np.zeros(len(self._cells)), [], [], []
        for job in jobs:
            loss = job.request.importance * (1 + (self._now_s - job.opened_s) / _PATIENCE_S)
            # The chance of each place, given that the object is within reach and not yet found.
            leads = self._leads(job)
            odds = np.array([each.chance / (1 - each.chance) for each in leads])
            unsearched = job.prior[self._cells] * job.overlooked[self._cells]
            unsearched *= (1 - job.searched_share) / (unsearched.sum() + 1e-300)
            total = unsearched.sum() + odds.sum() + 1e-300
            by_cell += loss * unsearched / total
            names += [f"the {job.request.label} that it saw ({n + 1})" for n in range(len(leads))]
            aims_rad += [self._reach.poses_rad(self._aim_rad(each)) for each in leads]
            losses += list(loss * odds / total)
        return SearchStakes(
            self._lens,
            [*names, *self._names],
            np.vstack([*aims_rad, self._aims_rad]),
            np.concatenate([losses, by_cell]),
            len(names),
            self._sphere.step_rad / 3,
        )
