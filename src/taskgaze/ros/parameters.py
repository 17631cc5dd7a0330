"""Declaring a parameter once, with its description and range."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.exceptions import ParameterException
from rclpy.node import Node

from taskgaze.errors import InputError, TaskgazeError
from taskgaze.redaction import MASK

Value = TypeVar("Value")
_HIGHEST = 2**63 - 1


class Parameters:
    """A node's parameters. Those without an `on_change` are read-only."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._on_change: dict[str, Callable[[Any], None]] = {}
        node.add_on_set_parameters_callback(self._apply)

    def declare(
        self,
        name: str,
        default: Value,
        description: str,
        *,
        low: float | None = None,
        high: float = _HIGHEST,
        on_change: Callable[[Value], None] | None = None,
    ) -> Value:
        """Return the parameter's first value. `on_change` refuses a later one by raising."""
        descriptor = ParameterDescriptor(description=description, read_only=on_change is None)
        if low is not None and isinstance(default, float):
            limits = FloatingPointRange(from_value=float(low), to_value=float(high))
            descriptor.floating_point_range = [limits]
        elif low is not None:
            descriptor.integer_range = [IntegerRange(from_value=int(low), to_value=int(high))]
        try:
            value: Value = self._node.declare_parameter(name, default, descriptor).value
        except ParameterException as error:
            raise InputError(f"Parameter {name}: {error}") from None
        if on_change:
            self._on_change[name] = on_change
        return value

    def declare_masked(self, name: str, description: str) -> list[str]:
        """Return a list of KEY=VALUE. Other nodes and bags see the keys, but never a password."""
        given = self._node._parameter_overrides.get(name)
        texts = given.value if given else [""]
        if not (isinstance(texts, list) and all(isinstance(each, str) for each in texts)):
            raise InputError(f"Parameter {name}: give a list of texts, such as [KEY=VALUE].")
        descriptor = ParameterDescriptor(description=description, read_only=True)
        shown = [each and f"{each.partition('=')[0]}={MASK}" for each in texts]
        self._node.declare_parameter(name, shown, descriptor, ignore_override=True)
        return texts

    def _apply(self, changes: Sequence[Any]) -> SetParametersResult:
        try:
            for change in changes:
                if on_change := self._on_change.get(change.name):
                    on_change(change.value)
        except TaskgazeError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)
