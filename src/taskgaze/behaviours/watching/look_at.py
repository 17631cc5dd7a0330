"""Looks that other programs ask for."""

from dataclasses import dataclass, replace
from math import radians

import numpy as np
from pydantic import Field

from taskgaze.arrays import Array
from taskgaze.behaviours.gaussian import GaussianStakes
from taskgaze.behaviours.protocols import BehaviourSettings, Stakes
from taskgaze.geometry.reach import Reach
from taskgaze.geometry.view import View
from taskgaze.records import LookRequest, Observation, RequestState, RequestStatus
from taskgaze.robot import Context

_PATIENCE_S = 2.0  # each such wait adds the request's importance again, so none starves


@dataclass(frozen=True)
class _Job:
    request: LookRequest
    pose_rad: Array
    opened_s: float
    arrived_s: float | None
    status: RequestStatus


class LookAt:
    """Centres each open request in the view, or comes as near as the head's limits allow.

    The controller adds this behaviour at the first request if the file does not list it.
    """

    class Settings(BehaviourSettings):
        """How exactly a request is met."""

        tolerance_deg: float = Field(
            2.0, gt=0, le=45, description="A head this near to its goal has arrived."
        )

    def __init__(self, settings: Settings, context: Context) -> None:
        self._tolerance_rad = radians(settings.tolerance_deg)
        self._reach = Reach(context.camera.lens, context.head.limits_rad)
        self._centre = replace(context.camera.lens, hfov_rad=2 * self._tolerance_rad)
        self._jobs: dict[str, _Job] = {}
        self._now_s = 0.0

    def update(self, seen: Observation, view: View) -> None:
        self._now_s = seen.stamp_s
        self._jobs = {request.id: self._follow(request, view) for request in seen.requests}

    def _follow(self, request: LookRequest, view: View) -> _Job:
        last = self._jobs.get(request.id)
        if last and last.status.state is RequestState.DONE:
            return last
        aim_rad = np.array([request.pan_rad, request.tilt_rad])
        pose_rad = self._reach.poses_rad(aim_rad)
        error_rad = float(np.hypot(*(pose_rad - (view.pan_rad, view.tilt_rad))))
        arrived_s, state = None, RequestState.WAITING
        if not self._reach.covers(aim_rad):
            state = RequestState.UNREACHABLE
        elif error_rad <= self._tolerance_rad:
            arrived_s = last.arrived_s if last and last.arrived_s is not None else self._now_s
            if self._now_s - arrived_s >= request.hold_s:
                state = RequestState.DONE
        opened_s = last.opened_s if last else self._now_s
        return _Job(request, pose_rad, opened_s, arrived_s, RequestStatus(state, error_rad))

    def statuses(self) -> dict[str, RequestStatus]:
        """Return how each request of the last observation stands."""
        return {name: job.status for name, job in self._jobs.items()}

    def stakes(self, others_q: Array | None) -> Stakes:
        jobs = [job for job in self._jobs.values() if job.status.state is RequestState.WAITING]
        importances = np.array([job.request.importance for job in jobs])
        return GaussianStakes(
            self._centre,
            names=[f"request {job.request.id}" for job in jobs],
            means_rad=np.reshape([job.pose_rad for job in jobs], (-1, 2)),
            unseen_s=np.array([self._now_s - job.opened_s for job in jobs]),
            cost=lambda waited_s: importances * (1 + waited_s / _PATIENCE_S),
        )
