"""The forward and backward recursions of a `Chain`, compiled."""

import numpy as np
from numpy.typing import NDArray

from taskgaze.arrays import Array
from taskgaze.jit import compiled

MAX_TICKS = 200  # the most that a gap in the evidence is divided into
MAX_MOVING = 0.95  # of a cell in one tick, so that no duration is ruled out

Cells = NDArray[np.uint32]  # unsigned, which spares each look-up the test for a negative index
Links = tuple[Cells, Cells, Array]  # from, to, chance
# Rates, 1 where a cell follows the one before, labels, exits, entries, hubs, and the tick.
Layout = tuple[Array, Array, Cells, Links, Links, int, float]


@compiled
def _carry(sources: Cells, targets: Cells, chances: Array, held: Array, into: Array) -> None:
    for link in range(len(chances)):
        into[targets[link]] += chances[link] * held[sources[link]]


@compiled
def _ticks(gap_s: float, tick_s: float) -> int:
    return 0 if gap_s <= 0 else int(min(max(gap_s / tick_s + 0.5, 1.0), MAX_TICKS))


@compiled
def forward(
    layout: Layout, belief: Array, gaps_s: Array, likelihoods: Array, out: Array, kept: Array
) -> None:
    """Filter `belief` in place. Rows of `out` get the labels' chances, and of `kept` the cells'."""
    rates, follows, labels, exits, entries, hub_count, tick_s = layout
    cells = len(belief)
    moving, hubs = np.zeros(cells), np.zeros(hub_count)
    for row in range(len(gaps_s)):
        ticks = _ticks(gaps_s[row], tick_s)
        for _ in range(ticks):
            dt_s = gaps_s[row] / ticks
            for cell in range(cells):
                moving[cell] = belief[cell] * min(rates[cell] * dt_s, MAX_MOVING)
                belief[cell] -= moving[cell]
            for cell in range(cells - 1):
                belief[cell + 1] += follows[cell + 1] * moving[cell]
            hubs[:] = 0.0
            _carry(exits[0], exits[1], exits[2], moving, hubs)
            _carry(entries[0], entries[1], entries[2], hubs, belief)
        chances, weights = out[row], likelihoods[row]
        chances[:] = 0.0
        for cell in range(cells):
            chances[labels[cell]] += belief[cell]
        chances *= weights
        total = chances.sum()
        chances /= total
        weights = weights / total
        for cell in range(cells):
            belief[cell] *= weights[labels[cell]]
        if len(kept):
            for cell in range(cells):
                kept[row, cell] = belief[cell]


@compiled
def backward(
    layout: Layout, future: Array, gaps_s: Array, likelihoods: Array, out: Array, kept: Array
) -> None:
    """Smooth the rows that `forward` kept, carrying `future` back to before the first of them."""
    rates, follows, labels, exits, entries, hub_count, tick_s = layout
    cells = len(future)
    onward, hubs = np.zeros(cells), np.zeros(hub_count)
    for row in range(len(gaps_s) - 1, -1, -1):
        chances = out[row]
        chances[:] = 0.0
        for cell in range(cells):
            chances[labels[cell]] += kept[row, cell] * future[cell]
        total = chances.sum()
        chances /= total
        weights = likelihoods[row] / total
        for cell in range(cells):
            # A cell that the past has all but ruled out could otherwise overflow.
            future[cell] = min(future[cell] * weights[labels[cell]], 1e250)
        ticks = _ticks(gaps_s[row], tick_s)
        for _ in range(ticks):
            dt_s = gaps_s[row] / ticks
            onward[-1] = 0.0
            for cell in range(cells - 1):
                onward[cell] = follows[cell + 1] * future[cell + 1]
            hubs[:] = 0.0
            _carry(entries[1], entries[0], entries[2], future, hubs)
            _carry(exits[1], exits[0], exits[2], hubs, onward)
            for cell in range(cells):
                moves = min(rates[cell] * dt_s, MAX_MOVING)
                future[cell] = (1 - moves) * future[cell] + moves * onward[cell]
