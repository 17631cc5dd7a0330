"""Reading between the nodes of a regular grid."""

from taskgaze.jit import compiled


@compiled
def cell_of(position: float, nodes: int) -> tuple[int, float]:
    """Split a position, in nodes and held within the grid, into a cell and a share of it."""
    held = min(max(position, 0.0), nodes - 1.0)
    cell = max(min(int(held), nodes - 2), 0)  # an index that cannot be negative is read faster
    return cell, held - cell


@compiled
def blend(corners: tuple[float, float, float, float], down: float, across: float) -> float:
    """Interpolate among a cell's corners, which are given row by row."""
    near = corners[0] + across * (corners[1] - corners[0])
    far = corners[2] + across * (corners[3] - corners[2])
    return near + down * (far - near)
