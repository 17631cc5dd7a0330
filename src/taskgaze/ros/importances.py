"""Changing behaviours' importances while they run: the `set_behaviours` service, and parameters."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from rclpy.parameter import Parameter
from taskgaze_msgs.msg import NamedFloat64
from taskgaze_msgs.srv import SetBehaviours

from taskgaze.behaviours.protocols import MAX_IMPORTANCE
from taskgaze.controller import check_importances
from taskgaze.errors import InputError
from taskgaze.ros.node import TaskgazeNode


class Importances:
    """Collects changes for the next observation. The service sets the parameters, so both agree."""

    def __init__(self, node: TaskgazeNode, first: Mapping[str, float]) -> None:
        self._node, self._now = node, dict(first)
        self._changes: dict[str, float] = {}
        for name, importance in first.items():
            given = node.parameters.declare(
                f"importance.{name}",
                float(importance),
                "Multiplies this behaviour's rewards; 0 switches it off.",
                low=0,
                high=MAX_IMPORTANCE,
                on_change=partial(self._change, name),
            )
            if given != importance:
                self._change(name, given)
        node.create_service(SetBehaviours, "set_behaviours", self._serve)

    def take_changes(self) -> dict[str, float]:
        """Return what has changed since the last call."""
        changes, self._changes = self._changes, {}
        return changes

    def _change(self, name: str, importance: float) -> None:
        check_importances({name: importance}, self._now)
        self._now[name] = self._changes[name] = importance

    def _serve(self, request: Any, response: Any) -> Any:
        changes = {entry.name: entry.value for entry in request.importances}
        try:
            check_importances(changes, self._now)
        except InputError as error:
            response.message = str(error)
        else:
            self._node.set_parameters(
                [Parameter(f"importance.{name}", value=value) for name, value in changes.items()]
            )
            response.success = True
        response.importances = [NamedFloat64(name=n, value=float(v)) for n, v in self._now.items()]
        return response
