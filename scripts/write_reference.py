"""Writes docs/reference.md from the settings themselves. A test fails when it is out of date."""

import json
from collections.abc import Iterator, Mapping
from inspect import getdoc
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from taskgaze.arbiters import ARBITERS
from taskgaze.behaviours import BEHAVIOURS
from taskgaze.behaviours.protocols import BehaviourSettings
from taskgaze.heads import DRIVERS
from taskgaze.heads.protocols import DriverSettings
from taskgaze.plugins import Registry
from taskgaze.priority.loading import MAPS
from taskgaze.robot import CameraSettings, HeadSettings
from taskgaze.routines import ROUTINES
from taskgaze.search.loading import SEARCHERS
from taskgaze.settings import Settings
from taskgaze.tasks.graph import TaskStep
from taskgaze.tasks.settings import ExecutiveSettings, TaskModelSettings
from taskgaze.worlds import WORLDS

PAGE = Path(__file__).parents[1] / "docs/reference.md"
_INTRODUCTION = """# Reference

The settings, every part that can be named, and the [limits](#limits) on input.
`--set KEY=VALUE` changes a setting for a single command.
The nodes' topics and parameters are in [ROS 2](ros.md).
`scripts/write_reference.py` writes this page.
"""
_SECTIONS = {
    "`camera`": CameraSettings,
    "`head`": HeadSettings,
    "`executive`": ExecutiveSettings,
    "`task_model`": TaskModelSettings,
    "A task's step": TaskStep,
    "Every behaviour": BehaviourSettings,
    "Every driver of a device": DriverSettings,
}
_PARTS = {
    "Behaviours": BEHAVIOURS,
    "Arbiters": ARBITERS,
    "Detectors and routines": ROUTINES,
    "Drivers": DRIVERS,
    "Worlds": WORLDS,
    "Priority maps": MAPS,
    "Searchers": SEARCHERS,
}
_LIMITS = {
    "Bytes in a YAML file": "taskgaze.settings:MAX_YAML_BYTES",
    "Levels of nesting in it": "taskgaze.settings:MAX_YAML_DEPTH",
    "Values in it, once aliases are expanded": "taskgaze.settings:MAX_YAML_VALUES",
    "Behaviours of one robot": "taskgaze.scenario:MAX_BEHAVIOURS",
    "Steps of a task": "taskgaze.tasks.graph:MAX_STEPS",
    "States of a task": "taskgaze.tasks.graph:MAX_STATES",
    "Combinations of settings and arbiters in a sweep": "taskgaze.experiments.sweep.plan:MAX_CELLS",
    "Episodes in a sweep or a comparison": "taskgaze.experiments.comparison:MAX_EPISODES",
    "Pixels in an image file": "taskgaze.priority.images:MAX_PIXELS",
    "Characters in a line of a CSV file": "taskgaze.tables:MAX_LINE_CHARACTERS",
    "Rows in a CSV file of walks": "taskgaze.experiments.rewards.walks_csv:MAX_ROWS",
    "Bytes in a policy's npz file, unpacked": "taskgaze.arbiters.lookahead.network:MAX_FILE_BYTES",
    "In a map's or a searcher's": "taskgaze.priority.fitted:MAX_BYTES",
    "In a task model's, or a table of values'": "taskgaze.npz:MAX_MODEL_BYTES",
}
_BOUNDS = {"gt": ">", "ge": "≥", "lt": "<", "le": "≤"}


def page() -> str:
    """Return the page's text."""
    lines = [_INTRODUCTION, "## Sections\n"]
    for title, settings in _SECTIONS.items():
        lines += [f"### {title}\n", *_items(settings.model_fields, ""), ""]
    for title, registry in _PARTS.items():
        lines += [f"## {title}\n", *_parts(registry), ""]
    lines += ["## Limits\n", "Input past one of these is refused, with a message.\n"]
    lines += ["| What | At most |", "|---|---|"]
    lines += [*(f"| {what} | {resolve_name(name):,} |" for what, name in _LIMITS.items()), ""]
    return "\n".join(lines)


def _parts(registry: Registry[Any]) -> Iterator[str]:
    first_with: dict[type[Settings], str] = {}
    for name in registry.targets:
        part = registry.find(name)
        settings = getattr(part, "Settings", Settings)
        shared = [each for each in _SECTIONS.values() if issubclass(settings, each)]
        said = {line for each in shared for line in _items(each.model_fields, "  ")}
        own = [line for line in _items(settings.model_fields, "  ") if line not in said]
        summary = f"- **`{name}`**: {(getdoc(part) or '').splitlines()[0]}"
        if own and first_with.setdefault(settings, name) != name:
            yield f"{summary} Its settings are those of `{first_with[settings]}`."
        else:
            yield from (summary, *own)


def _items(fields: Mapping[str, FieldInfo], indent: str) -> Iterator[str]:
    for name, field in fields.items():
        bounds = [
            f"{sign} {getattr(rule, key):,.10g}"
            for rule in field.metadata
            for key, sign in _BOUNDS.items()
            if hasattr(rule, key)
        ]
        notes = ", ".join([_default(field), *bounds])
        yield f"{indent}- `{name}` ({notes}): {field.description}"


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = to_jsonable_python(field.get_default(call_default_factory=True))
    return "optional" if value in (None, [], {}) else f"`{json.dumps(value)}`"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
