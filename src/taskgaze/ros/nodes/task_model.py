"""The `task_model` node: what is observed of someone in; how far they have got out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from std_srvs.srv import Trigger

from taskgaze.cameras import Arrivals
from taskgaze.errors import InputError
from taskgaze.health import Health
from taskgaze.records import TaskEvidence, TaskState
from taskgaze.ros.node import TaskgazeNode


class TaskModelNode(TaskgazeNode):
    """Answers each piece of evidence. It hears nothing else, the executive least of all."""

    def start(self) -> None:
        if self.scenario.task_model is None:
            raise InputError("The file has no task_model section. Add one that names the task.")
        self._model = self.scenario.task_model.build()
        self._model.step(TaskEvidence(stamp_s=0.0))  # compiles now, and not on the first evidence
        self._model.reset()
        self._arrivals, self._state = Arrivals(1 / self._model.net.tick_s), TaskState(stamp_s=0.0)
        self._send = self.sender(TaskState, "task_state")
        self.create_service(Trigger, "restart_task", self._restart)
        self.listen(TaskEvidence, "task_evidence", self._answer)

    def health(self) -> Health:
        if self.lockstep:
            return super().health()
        return self._arrivals.health_given("No evidence arrives on task_evidence.")

    def figures(self) -> Mapping[str, object]:
        return {"step": self._state.step, "alert": self._state.alert}

    def _answer(self, evidence: TaskEvidence) -> None:
        self._arrivals.note_arrival()
        if not (evidence.stamp_s or self.lockstep):  # the publisher set no stamp
            evidence = replace(evidence, stamp_s=self.now_s())
        before, self._state = self._state, self._model.step(evidence)
        self._send(self._state)
        if self._state.alert not in ("", before.alert):
            self.get_logger().warning(f"Out of order: {self._state.alert}.")

    def _restart(self, _: Any, response: Any) -> Any:
        self._model.reset()
        response.success, response.message = True, "The task starts afresh."
        return response
