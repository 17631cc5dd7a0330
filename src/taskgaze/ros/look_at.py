"""The `look_at` action: each goal becomes a request in every observation until it ends."""

import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from taskgaze_msgs.action import LookAt

from taskgaze.errors import InputError
from taskgaze.records import LookRequest, Observation, RequestState, RequestStatus
from taskgaze.ros.goals import Goal, OpenGoals
from taskgaze.ros.histories import BaseHistory
from taskgaze.ros.node import TaskgazeNode
from taskgaze.ros.targets import Aim, Targets

_UNPLACED_S = 2.0  # how long a goal waits for odometry or TF


@dataclass
class _Job:
    request: LookRequest
    aim: Aim
    placed_s: float = field(default_factory=time.monotonic)


class LookAtServer:
    """Turns each goal's point into a direction, as of each observation."""

    def __init__(self, node: TaskgazeNode, base: BaseHistory | None) -> None:
        self._targets = Targets(node, base)
        self._goals = OpenGoals(node, LookAt, "look_at", self._accept)

    def requests(self, seen: Observation) -> list[LookRequest]:
        """Return the open goals as directions, as of this observation."""
        placed = [self._place(goal, seen) for goal in self._goals.current()]
        return [request for request in placed if request]

    def report(self, statuses: Mapping[str, RequestStatus]) -> None:
        """Tell each goal's client how it stands."""
        for goal in [each for each in self._goals.current() if each.id in statuses]:
            handle, status = goal.handle, statuses[goal.id]
            handle.publish_feedback(LookAt.Feedback(error_rad=float(status.error_rad)))
            if status.state is RequestState.DONE:
                self._goals.end(goal, handle.succeed, "The head has looked at the point.")
            elif status.state is RequestState.UNREACHABLE:
                self._goals.end(goal, handle.abort, "The head's limits keep the point out of view.")

    def _accept(self, name: str, asked: Any) -> _Job:
        hold_s = min(asked.hold_s, sys.float_info.max)
        request = LookRequest(id=name, pan_rad=0.0, importance=asked.importance, hold_s=hold_s)
        return _Job(request, self._targets.aim_at(asked.target))

    def _place(self, goal: Goal[_Job], seen: Observation) -> LookRequest | None:
        try:
            pan_rad, tilt_rad = goal.job.aim(seen).tolist()
            request = replace(goal.job.request, pan_rad=pan_rad, tilt_rad=tilt_rad)
        except InputError as error:
            if time.monotonic() - goal.job.placed_s > _UNPLACED_S:
                self._goals.end(goal, goal.handle.abort, str(error))
            return None
        goal.job.placed_s = time.monotonic()
        return request
