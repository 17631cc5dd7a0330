"""Joining the `task_model` node's answers to the observations that the controller decides on."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from taskgaze.records import Observation, TaskState
from taskgaze.ros.node import TaskgazeNode


class TaskStates:
    """On a robot an observation takes the newest state; in lockstep it waits for its own."""

    def __init__(self, node: TaskgazeNode, decide: Callable[[Observation], None]) -> None:
        self._decide, self._in_lockstep = decide, node.lockstep
        self._is_answered = node.scenario.task_model is not None
        self._states: deque[TaskState] = deque(maxlen=1)
        self._waiting: Observation | None = None
        node.listen(TaskState, "task_state", self._states.append, then=self._pass_on)

    def join(self, seen: Observation) -> None:
        """Have the observation decided on, now or as soon as its state has come."""
        self._waiting = seen
        self._pass_on()

    def _pass_on(self) -> None:
        if (seen := self._waiting) is None:
            return
        if self._states:
            seen = replace(seen, task_state=self._states.pop())
        elif self._in_lockstep and self._is_answered and seen.task_evidence:
            return
        self._waiting = None
        self._decide(seen)
