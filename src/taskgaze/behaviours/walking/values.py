"""Q-functions as tables: reading them, and their file format."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array
from taskgaze.behaviours.walking.rules import ACTIONS
from taskgaze.beliefs.grid import blend, cell_of
from taskgaze.errors import InputError
from taskgaze.jit import compiled, inlined
from taskgaze.npz import open_npz

_FORMAT_VERSION = 1


class ValueTable(NamedTuple):
    """Each action's value at the nodes of a grid over a two-dimensional state."""

    q: Array  # (actions, rows, columns)
    first_row: float
    first_column: float
    rows_per_unit: float
    columns_per_unit: float


@compiled
def look_up(table: ValueTable, states: Array) -> Array:
    """Return the (k, actions) values of (k, 2) states."""
    values = np.empty((len(table.q), len(states))).T  # sums run down each action's column
    for k in range(len(states)):
        cell = _cell(table, states[k, 0], states[k, 1])
        for action in range(len(table.q)):
            values[k, action] = _read(table.q, action, cell)
    return values


@inlined
def values_at(table: ValueTable, row: float, column: float) -> tuple[float, float, float]:
    """Return the values of the legs' three actions in one state."""
    cell = _cell(table, row, column)
    return _read(table.q, 0, cell), _read(table.q, 1, cell), _read(table.q, 2, cell)


@inlined
def _read(q: Array, action: int, cell: tuple[int, int, float, float]) -> float:
    i, j, down, across = cell
    corners = q[action, i, j], q[action, i, j + 1], q[action, i + 1, j], q[action, i + 1, j + 1]
    return blend(corners, down, across)


@compiled
def nodes_around(table: ValueTable, states: Array) -> tuple[NDArray[np.int32], Array]:
    """Return the (k, 4) flat indices that a look-up of (k, 2) states reads, and their shares."""
    nodes, shares = np.empty((len(states), 4), np.int32), np.empty((len(states), 4))
    for k in range(len(states)):
        i, j, down, across = _cell(table, states[k, 0], states[k, 1])
        for corner in range(4):
            below, beside = corner // 2, corner % 2
            nodes[k, corner] = (i + below) * table.q.shape[2] + j + beside
            shares[k, corner] = (down if below else 1 - down) * (across if beside else 1 - across)
    return nodes, shares


@inlined
def _cell(table: ValueTable, row: float, column: float) -> tuple[int, int, float, float]:
    i, down = cell_of((row - table.first_row) * table.rows_per_unit, table.q.shape[1])
    j, across = cell_of((column - table.first_column) * table.columns_per_unit, table.q.shape[2])
    return i, j, down, across


def save_tables(file: Path, tables: Mapping[str, ValueTable]) -> None:
    """Write tables by behaviour."""
    arrays = {"format_version": np.array(_FORMAT_VERSION)}
    for name, (q, *axes) in tables.items():
        arrays[f"{name}_q"], arrays[f"{name}_axes"] = q.astype(np.float32), np.array(axes)
    np.savez_compressed(file, **arrays)  # type: ignore[arg-type]


def load_table(file: Path, name: str) -> ValueTable:
    """Read one behaviour's table."""
    with open_npz(file, f"holds no values for {name}; `taskgaze train` does.") as stored:
        version, q, axes = stored["format_version"], stored[f"{name}_q"], stored[f"{name}_axes"]
    if version != _FORMAT_VERSION:
        raise InputError(f"{file}: has format {version}; upgrade taskgaze to read it.")
    # The compiled reader checks no bounds, so a damaged table must not reach it.
    shaped = q.ndim == 3 and len(q) == len(ACTIONS) and min(q.shape) >= 2 and axes.shape == (4,)
    if not (shaped and np.isfinite(q).all() and np.isfinite(axes).all()):
        raise InputError(f"{file}: the values for {name} are damaged; run `taskgaze train` again.")
    return ValueTable(np.ascontiguousarray(q, dtype=float), *axes.astype(float).tolist())
