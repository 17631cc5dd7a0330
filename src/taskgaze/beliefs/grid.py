"""Reading between the nodes of a regular grid."""

from taskgaze.arrays import Array
from taskgaze.jit import compiled


@compiled
def cell_of(position: float, nodes: int) -> tuple[int, float]:
    """Split a position, in nodes and held within the grid, into a cell and a share of it."""
    held = min(max(position, 0.0), nodes - 1.0)
    cell = min(int(held), nodes - 2)
    return cell, held - cell


@compiled
def bilinear(grid: Array, row: float, column: float) -> float:
    """Interpolate a two-dimensional grid; past its border, the border's value holds."""
    i, down = cell_of(row, grid.shape[0])
    j, across = cell_of(column, grid.shape[1])
    near: float = grid[i, j] + across * (grid[i, j + 1] - grid[i, j])
    far: float = grid[i + 1, j] + across * (grid[i + 1, j + 1] - grid[i + 1, j])
    return near + down * (far - near)
