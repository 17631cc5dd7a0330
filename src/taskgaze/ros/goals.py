"""What the controller's actions share: goals that stay open over many observations."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Generic, TypeVar

from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from taskgaze.errors import InputError
from taskgaze.ros.node import TaskgazeNode

MAX_OPEN = 100

Job = TypeVar("Job")


@dataclass
class Goal(Generic[Job]):
    """A client's goal, and what was made of it."""

    id: str
    handle: Any
    job: Job
    outcome: Future = field(default_factory=Future)


class OpenGoals(Generic[Job]):
    """An action server. A goal that cannot be served is aborted with the reason, not refused."""

    def __init__(
        self, node: TaskgazeNode, kind: Any, name: str, accept: Callable[[str, Any], Job]
    ) -> None:
        """`accept` gets a new id and a goal's message, and may raise `InputError`."""
        self._kind, self._accept, self._numbers = kind, accept, count(1)
        self._open: dict[str, Goal[Job]] = {}
        server = ActionServer(
            node, kind, name, self._execute, cancel_callback=lambda _: CancelResponse.ACCEPT
        )
        node.resources.callback(server.destroy)
        node.every(0.1, self.current)  # so that a cancelled goal ends even while no frames come

    def current(self) -> list[Goal[Job]]:
        """End the goals that were cancelled, and return the rest."""
        for goal in [each for each in self._open.values() if each.handle.is_cancel_requested]:
            self.end(goal, goal.handle.canceled, "Cancelled.")
        return list(self._open.values())

    def end(self, goal: Goal[Job], finish: Callable[[], None], message: str, **result: Any) -> None:
        """Close a goal with its handle's `succeed`, `abort` or `canceled`."""
        del self._open[goal.id]
        goal.outcome.set_result((finish, self._kind.Result(message=message, **result)))

    async def _execute(self, handle: Any) -> Any:
        try:
            if len(self._open) >= MAX_OPEN:
                raise InputError(f"The limit of {MAX_OPEN} open goals is reached; cancel some.")
            name = str(next(self._numbers))
            self._open[name] = goal = Goal(name, handle, self._accept(name, handle.request))
        except InputError as error:
            handle.abort()
            return self._kind.Result(message=str(error))
        finish, result = await goal.outcome
        finish()
        return result
