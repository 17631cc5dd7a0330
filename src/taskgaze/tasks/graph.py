"""A task as a person writes it: steps, and what each needs first."""

from collections.abc import Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator, model_validator

from taskgaze.errors import InputError, suggest
from taskgaze.files import shipped
from taskgaze.settings import Settings, read_yaml, validate
from taskgaze.tasks.states import count_states

MAX_STEPS = 60
MAX_STATES = 30_000
PAUSE = "pause"  # what someone is at between two steps


def _as_list(value: object) -> object:
    return () if value is None else (value,) if isinstance(value, str | int) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_as_list)]


class TaskStep(Settings):
    """One step."""

    needs: Names = Field((), description="The steps that must be done first.")
    objects: Names = Field((), max_length=20, description="The things that it involves.")
    duration_s: float = Field(5.0, gt=0, le=1e6, description="How long it usually takes.")
    behaviours: Names = Field(
        (), description="What the executive runs for it; by default the behaviour of its name."
    )


class Task(Settings):
    """A whole task file."""

    version: Literal[1] = Field(1, description="The file format's version.")
    steps: dict[str, TaskStep] = Field(min_length=1, max_length=MAX_STEPS)

    @field_validator("steps", mode="before")
    @classmethod
    def _allow_bare_steps(cls, steps: Any) -> Any:
        if not isinstance(steps, Mapping):
            raise ValueError("give each step as 'name:', with its settings indented under it")
        return {name: {} if step is None else step for name, step in steps.items()}

    @model_validator(mode="after")
    def _check_graph(self) -> "Task":
        if PAUSE in self.steps:
            raise ValueError(f"steps.{PAUSE}: that names the time between steps; rename it")
        for name, step in self.steps.items():
            if unknown := [need for need in step.needs if need not in self.steps]:
                hint = suggest(unknown[0], self.steps)
                raise ValueError(f"steps.{name}.needs: unknown step '{unknown[0]}'. {hint}")
        if self.state_count is None or self.state_count > MAX_STATES:
            count = f"{self.state_count:,}" if self.state_count else "too many to count"
            raise ValueError(
                f"steps: the task's states ({count}) exceed the limit of {MAX_STATES:,}; "
                "add needs, or split it into tasks"
            )
        return self

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The steps, in the file's order, which numbers them."""
        return tuple(self.steps)

    @cached_property
    def objects(self) -> tuple[str, ...]:
        """Everything that some step involves."""
        return tuple(dict.fromkeys(each for step in self.steps.values() for each in step.objects))

    @cached_property
    def before(self) -> tuple[int, ...]:
        """For each step, a bit for every step that it needs, directly or through others."""
        needs = {name: step.needs for name, step in self.steps.items()}
        try:
            order = list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            cycle = " needs ".join(reversed(error.args[1]))
            raise ValueError(f"steps: a cycle, {cycle}; remove one of those needs") from None
        masks = dict.fromkeys(self.names, 0)
        for name in order:
            for need in needs[name]:
                masks[name] |= masks[need] | 1 << self.names.index(need)
        return tuple(masks.values())

    @cached_property
    def state_count(self) -> int | None:
        """The number of task states, or None if there are too many to count at once."""
        return count_states(self.before)


def load_task(name: str | Path) -> Task:
    """Read and check a task file, or a built-in task by its name."""
    file = find_file(name, ".yaml")
    return validate(Task, read_yaml(file), file)


def find_file(name: str | Path, suffix: str) -> Path:
    """Return a path as it is, or for a bare name the built-in task's file with that suffix."""
    if Path(name).suffix:
        return Path(name)
    built_in = {file.stem: file for file in shipped("sim/tasks").glob(f"*{suffix}")}
    if str(name) not in built_in:
        hint = suggest(str(name), built_in)
        raise InputError(f"No built-in task is called '{name}'. {hint} Or give a {suffix} file.")
    return built_in[str(name)]
