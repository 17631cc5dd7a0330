"""The sweep file, as people write it."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from taskgaze.plugins import Choice
from taskgaze.redaction import redact
from taskgaze.settings import Settings

COLUMNS = ("arbiter", "seed", "episode", "return", "steps")  # so no axis may be called these

Changes = dict[str, Any]
_Seed = Annotated[int, Field(ge=0, lt=2**63)]


def as_text(value: object) -> str:
    """Write a setting's value as a table shows it."""
    return value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False)


def name_of(arbiter: Choice) -> str:
    """Return what an arbiter is called in the results."""
    return str(arbiter.options.get("name", arbiter.type))


def is_sweep(tree: Mapping[str, Any]) -> bool:
    """Tell a sweep file from a robot's or a scenario's."""
    return "behaviours" not in tree and bool({"scenario", "arbiters", "grid"} & set(tree))


def _require_distinct(values: Iterable[object], fix: str) -> None:
    if twice := [value for value, count in Counter(values).items() if count > 1]:
        raise ValueError(f"{twice[0]} is there twice; {fix}")


def _require_list(value: object) -> object:
    if not isinstance(value, list):
        raise ValueError("give a list in square brackets, such as [a, b]")
    return value


class SweepFile(Settings):
    """Every arbiter plays `episodes` worlds from each seed, at each point of the grid."""

    version: Literal[1] = Field(1, description="The file format's version.")
    scenario: str = Field(description="A built-in scenario, or a file beside this one.")
    arbiters: Annotated[tuple[Choice, ...], BeforeValidator(_require_list)] = Field(
        min_length=1, description="Each may have settings, and a `name` for the results."
    )
    baseline: str | None = Field(
        None, description="What leads are measured over. By default most-to-gain, or the first."
    )
    episodes: int = Field(100, ge=2, description="From each seed.")
    seeds: Annotated[tuple[_Seed, ...], BeforeValidator(_require_list)] = Field(
        (0,), min_length=1, description="Each starts a run of worlds."
    )
    fixed: Changes = Field({}, alias="set", description="Changes that hold throughout.")
    grid: dict[str, dict[str, Changes]] = Field(
        {}, description="For each axis, its levels by name, and what each level sets."
    )

    @field_validator("grid", mode="before")
    @classmethod
    def _name_the_levels(cls, grid: object) -> object:
        """Expand `key: [a, b]`, which is short for the levels `a: {key: a}` and `b: {key: b}`."""
        if not isinstance(grid, dict):
            return {} if grid is None else grid
        return {axis: _levels(str(axis), levels) for axis, levels in grid.items()}

    @field_validator("arbiters")
    @classmethod
    def _refuse_namesakes(cls, arbiters: tuple[Choice, ...]) -> tuple[Choice, ...]:
        _require_distinct(map(name_of, arbiters), "give each its own name: {type: ..., name: ...}")
        return arbiters

    @field_validator("seeds")
    @classmethod
    def _refuse_repeats(cls, seeds: tuple[int, ...]) -> tuple[int, ...]:
        _require_distinct(seeds, "a seed's episodes may count only once")
        return seeds


def _levels(axis: str, levels: object) -> object:
    if axis in COLUMNS:
        raise ValueError(f"'{axis}' cannot be an axis; list arbiters and seeds at the top level")
    if isinstance(levels, list) and levels:
        names = [as_text(redact({axis: value})[axis]) for value in levels]
        _require_distinct(names, f"keep one in {axis}")
        return {name: {axis: value} for name, value in zip(names, levels, strict=True)}
    if isinstance(levels, dict) and levels and all(isinstance(v, dict) for v in levels.values()):
        return {as_text(name): changes for name, changes in levels.items()}
    raise ValueError(
        f"give {axis} a list on one dotted key, such as world.steps: [50, 100], "
        "or named levels, such as short: {world.steps: 50}"
    )
