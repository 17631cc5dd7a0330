"""A classifier's scores over time, from CSV with `time_s`, `score:<step>`… and perhaps `step`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from taskgaze.arrays import Array, Indices
from taskgaze.errors import InputError, suggest
from taskgaze.tables import Table, read_in_parts, read_table

MAX_SCORED_STEPS = 200
_PREFIX = "score:"
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Recording:
    """Labelled rows: their times, (rows, steps) scores with NaN for none, and true steps."""

    times_s: Array
    scores: Array
    steps: Indices


def read_recordings(files: Sequence[Path]) -> tuple[list[str], list[Recording]]:
    """Return the steps' names, sorted, and each file's rows."""
    tables = [read_table(file, ["time_s", "step"]) for file in files[:1]]
    names = sorted(_score_columns(tables[0]))
    if not 2 <= len(names) <= MAX_SCORED_STEPS:
        raise InputError(
            f"{tables[0].at_header}has {len(names)} columns called {_PREFIX}<step>; "
            f"give one for each step, from 2 to {MAX_SCORED_STEPS}."
        )
    numbers, recordings = {name: number for number, name in enumerate(names)}, []
    for file in files:
        table = tables.pop() if tables else read_table(file, ["time_s", "step"])
        typed = table.text("step")
        spellings = {label: _as_known(label, names) for label in set(typed)}
        labels = [spellings[label] for label in typed]
        for row, label in enumerate(labels):
            if label not in numbers:
                raise InputError(
                    f"{table.where(row)}the step '{label}' has no column {_PREFIX}{label}. "
                    + suggest(label, names)
                )
        steps = np.array([numbers[label] for label in labels])
        recordings.append(Recording(_times_s(table, -np.inf), _scores(table, names), steps))
    return names, recordings


def stream_scores(file: Path, names: Sequence[str]) -> Iterator[tuple[Array, Array]]:
    """Yield a file's times and scores, a few thousand rows at a time."""
    last_s = -np.inf
    for table in read_in_parts(file, ["time_s"], _ROWS_AT_ONCE):
        times_s = _times_s(table, last_s)
        last_s = times_s[-1]
        yield times_s, _scores(table, names)


def _score_columns(table: Table) -> dict[str, str]:
    scored = (column for column in table.columns if column.lower().startswith(_PREFIX))
    return {column[len(_PREFIX) :].strip(): column for column in scored}


def _as_known(name: str, names: Sequence[str]) -> str:
    """Return the one step that the name spells in another case, or else the name itself."""
    alike = [each for each in names if each.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else name


def _scores(table: Table, names: Sequence[str]) -> Array:
    typed = _score_columns(table)
    columns = {_as_known(name, names): column for name, column in typed.items()}
    if len(columns) < len(typed):
        raise InputError(f"{table.at_header}two columns score the same step; keep one.")
    if missing := [name for name in names if name not in columns]:
        raise InputError(f"{table.at_header}no column is called {_PREFIX}{missing[0]}; add it.")
    if unknown := [name for name in columns if name not in names]:
        hint = suggest(unknown[0], names)
        raise InputError(f"{table.at_header}{columns[unknown[0]]} is not a known step. {hint}")
    return np.column_stack([table.numbers(columns[name], allow_missing=True) for name in names])


def _times_s(table: Table, last_s: float) -> Array:
    times_s = table.numbers("time_s")
    before_s = np.append(last_s, times_s[:-1])
    for row in np.flatnonzero(times_s < before_s)[:1]:
        raise InputError(
            f"{table.where(row)}time_s runs backwards, from {before_s[row]} to {times_s[row]}; "
            "sort the rows by time, and give each recording its own file."
        )
    return times_s
