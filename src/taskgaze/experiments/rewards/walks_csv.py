"""Walks from a user's own tracker, as one long table."""

from collections import defaultdict
from pathlib import Path

from taskgaze.errors import InputError, suggest
from taskgaze.experiments.rewards.trail import Trail, Trial, in_strides
from taskgaze.tables import Table, read_in_parts

COLUMNS = ("walk", "kind", "x_m", "y_m")
KINDS = ("walker", "litter", "obstacle", "path")
MAX_ROWS = 1_000_000
_MAX_M = 1e7  # leaves room for map coordinates


def read_walks_csv(file: Path) -> list[Trial]:
    """Read `COLUMNS`, and perhaps `person` and `task`. Tracks and paths run in row order."""
    parts = read_in_parts(file, COLUMNS, MAX_ROWS)
    table = next(parts)
    if next(parts, None):
        raise InputError(f"{file}: has more than the limit of {MAX_ROWS:,} rows; thin the tracks.")
    places = table.numbers("x_m") + 1j * table.numbers("y_m")
    names = zip(
        _optional(table, "person"), _optional(table, "task"), table.text("walk"), strict=True
    )
    walks: dict[tuple[str, ...], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, (name, kind) in enumerate(zip(names, table.text("kind"), strict=True)):
        if not name[-1]:
            raise InputError(f"{table.where(row)}walk is empty; name the walk on every row.")
        if kind.lower() not in KINDS:
            raise InputError(f"{table.where(row)}kind is {kind[:40]!r}. {suggest(kind, KINDS)}")
        if abs(places[row]) > _MAX_M:
            raise InputError(f"{table.where(row)}the place is too far off; give it in metres.")
        walks[name][kind.lower()].append(row)

    trials = []
    for (person, task, walk), rows in walks.items():
        called = ", ".join(filter(None, (walk, person, task)))  # a misspelt one splits a walk
        where = f"{table.where(min(each[0] for each in rows.values()))}walk {called}: "
        track, *around = (places[rows[kind]] for kind in KINDS)
        if not len(track):
            raise InputError(f"{where}no row is of kind walker; check its walk, person and task.")
        try:
            trials.append(Trial(person or walk, task, Trail(*in_strides(track), *around)))
        except InputError as error:
            raise InputError(f"{where}{error}") from None
    return trials


def _optional(table: Table, name: str) -> list[str]:
    column = next((each for each in table.columns if each.casefold() == name), None)
    return table.text(column) if column else [""] * len(table.rows)
