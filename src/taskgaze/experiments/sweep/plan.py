"""A sweep file turned into checked scenarios, before anything is played."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from taskgaze.errors import InputError, suggest
from taskgaze.experiments.checking import check_settings
from taskgaze.experiments.comparison import BASELINE, MAX_EPISODES
from taskgaze.experiments.sweep.file import Changes, SweepFile, name_of
from taskgaze.experiments.sweep.fingerprint import fingerprint
from taskgaze.plugins import Choice
from taskgaze.scenario import Scenario, find_scenario
from taskgaze.settings import locate, override, read_yaml, validate

MAX_CELLS = 2000


@dataclass(frozen=True)
class Cell:
    """One arbiter at one point of the grid. Cells with the same `key` have the same results."""

    scenario: Scenario
    key: str


@dataclass(frozen=True)
class Point:
    """One level of each axis, and each arbiter's cell there."""

    levels: Mapping[str, str]
    cells: Mapping[str, Cell]


@dataclass(frozen=True)
class Sweep:
    """All that is to be played. `points` run through the grid with the last axis fastest."""

    file: SweepFile
    points: Sequence[Point]
    baseline: str

    @property
    def arbiters(self) -> list[str]:
        """Their names, in the file's order."""
        return list(self.points[0].cells)

    @property
    def size(self) -> int:
        """The number of episodes in all."""
        return len(self.points) * len(self.arbiters) * len(self.file.seeds) * self.file.episodes


def load_sweep(path: Path) -> Sweep:
    """Read a sweep file, and check every combination in it."""
    file = validate(SweepFile, read_yaml(path), path)
    names = [name_of(arbiter) for arbiter in file.arbiters]
    cells = prod(map(len, file.grid.values())) * len(names)
    if cells > MAX_CELLS or cells * len(file.seeds) * file.episodes > MAX_EPISODES:
        raise InputError(
            f"{path}: exceeds the limit of {MAX_CELLS:,} combinations of settings and arbiters, or "
            f"of {MAX_EPISODES:,} episodes in all; split it into several files."
        )
    baseline = file.baseline or (BASELINE if BASELINE in names else names[0])
    if baseline not in names:
        raise InputError(
            f"{path}: baseline: is not one of the arbiters. {suggest(baseline, names)}"
        )
    try:
        beside = Path(file.scenario).suffix and path.parent / Path(file.scenario).expanduser()
        source = find_scenario(beside or file.scenario)
        tree = read_yaml(source)
    except InputError as error:
        raise InputError(f"{path}: scenario: {error}") from None

    points = []
    for combination in product(*(levels.items() for levels in file.grid.values())):
        levels = {axis: name for axis, (name, _) in zip(file.grid, combination, strict=True)}
        changes = [file.fixed, *(each for _, each in combination)]
        at_point = {}
        for name, arbiter in zip(names, file.arbiters, strict=True):
            with _blaming(path, name, levels):
                scenario = _scenario(tree, source, arbiter, changes, path)
                at_point[name] = Cell(scenario, fingerprint(scenario))
        points.append(Point(levels, at_point))
    return Sweep(file, points, baseline)


@contextmanager
def _blaming(sweep: Path, arbiter: str, levels: Mapping[str, str]) -> Iterator[None]:
    """Say which combination a mistake is in."""
    try:
        yield
    except InputError as error:
        where = ", ".join([arbiter, *(f"{axis} {level}" for axis, level in levels.items())])
        problem = str(error).removeprefix(locate(sweep)).removeprefix("--set ")
        raise InputError(f"{sweep}: with {where}: {problem}") from None


def _scenario(
    original: dict[str, Any], source: Path, arbiter: Choice, changes: Sequence[Changes], sweep: Path
) -> Scenario:
    """Apply the changes. Paths in the arbiter's settings start from the file that gave them."""
    tree, own = deepcopy(original), original.get("arbiter")
    settings = {key: value for key, value in arbiter.options.items() if key != "name"}
    inherits = not settings and isinstance(own, dict) and own.get("type") == arbiter.type
    if not inherits:
        tree["arbiter"] = {"type": arbiter.type, **deepcopy(settings)}
    pairs = [pair for each in changes for pair in each.items()]
    if any(key in ("arbiter", "arbiter.type") for key, _ in pairs):
        raise InputError("arbiter: cannot be set here; list it under arbiters.")
    varied = Counter(key for each in changes[1:] for key in each)
    if twice := [key for key, axes in varied.items() if axes > 1]:
        raise InputError(f"{twice[0]}: is set by two axes; keep it in one.")
    override(tree, (f"{key}={json.dumps(v, default=str, ensure_ascii=False)}" for key, v in pairs))
    tree["arbiter"] = validate(Choice, tree["arbiter"], source if inherits else sweep, "arbiter")
    scenario = validate(Scenario, tree, source)
    if scenario.world is None:
        raise InputError(f"{source} has no world; add one, or add set: {{world.type: watch}}.")
    check_settings(scenario)
    return scenario
