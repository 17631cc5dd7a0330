"""The `look_at` action: each goal becomes a request in every observation until it ends."""

import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future
from taskgaze_msgs.action import LookAt

from taskgaze.errors import InputError
from taskgaze.records import LookRequest, Observation, RequestState, RequestStatus
from taskgaze.ros.histories import BaseHistory
from taskgaze.ros.node import TaskgazeNode
from taskgaze.ros.targets import Aim, Targets

MAX_OPEN = 100
_UNPLACED_S = 2.0  # how long a goal waits for odometry or TF


@dataclass
class _Goal:
    handle: Any
    request: LookRequest
    aim: Aim
    placed_s: float = field(default_factory=time.monotonic)
    outcome: Future = field(default_factory=Future)


class LookAtServer:
    """Keeps the open goals. One that cannot be served is aborted with the reason, not refused."""

    def __init__(self, node: TaskgazeNode, base: BaseHistory | None) -> None:
        self._targets, self._numbers = Targets(node, base), count(1)
        self._open: dict[str, _Goal] = {}
        server = ActionServer(
            node, LookAt, "look_at", self._execute, cancel_callback=lambda _: CancelResponse.ACCEPT
        )
        node.resources.callback(server.destroy)
        node.every(0.1, self._drop_cancelled)  # even while no frames come

    def requests(self, seen: Observation) -> list[LookRequest]:
        """Return the open goals as directions, as of this observation."""
        self._drop_cancelled()
        placed = [self._place(goal, seen) for goal in list(self._open.values())]
        return [request for request in placed if request]

    def report(self, statuses: Mapping[str, RequestStatus]) -> None:
        """Tell each goal's client how it stands."""
        for name in statuses.keys() & self._open.keys():
            goal, status = self._open[name], statuses[name]
            goal.handle.publish_feedback(LookAt.Feedback(error_rad=float(status.error_rad)))
            if status.state is RequestState.DONE:
                self._end(goal, goal.handle.succeed, "The head has looked at the point.")
            elif status.state is RequestState.UNREACHABLE:
                self._end(goal, goal.handle.abort, "The head's limits keep the point out of view.")

    async def _execute(self, handle: Any) -> Any:
        try:
            goal = self._accept(handle)
        except InputError as error:
            handle.abort()
            return LookAt.Result(message=str(error))
        self._open[goal.request.id] = goal
        finish, message = await goal.outcome
        finish()
        return LookAt.Result(message=message)

    def _accept(self, handle: Any) -> _Goal:
        if len(self._open) >= MAX_OPEN:
            raise InputError(f"The limit of {MAX_OPEN} open goals is reached; cancel some.")
        request = LookRequest(
            id=str(next(self._numbers)),
            pan_rad=0.0,
            importance=handle.request.importance,
            hold_s=min(handle.request.hold_s, sys.float_info.max),
        )
        return _Goal(handle, request, self._targets.aim_at(handle.request.target))

    def _place(self, goal: _Goal, seen: Observation) -> LookRequest | None:
        try:
            pan_rad, tilt_rad = goal.aim(seen).tolist()
            request = replace(goal.request, pan_rad=pan_rad, tilt_rad=tilt_rad)
        except InputError as error:
            if time.monotonic() - goal.placed_s > _UNPLACED_S:
                self._end(goal, goal.handle.abort, str(error))
            return None
        goal.placed_s = time.monotonic()
        return request

    def _drop_cancelled(self) -> None:
        for goal in [each for each in self._open.values() if each.handle.is_cancel_requested]:
            self._end(goal, goal.handle.canceled, "Cancelled.")

    def _end(self, goal: _Goal, finish: Callable[[], None], message: str) -> None:
        del self._open[goal.request.id]
        goal.outcome.set_result((finish, message))
