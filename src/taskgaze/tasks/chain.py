"""Exact filtering and smoothing over steps that last a while and follow in some order.

A node is one step in one context, such as a task state. It is a row of cells, its phases, so
its duration is a sum of geometric times. When it ends, its chance flows to a few hubs and from
there to the nodes that may follow: the factoring that keeps a tick linear in the nodes.
"""

from dataclasses import dataclass

import numpy as np

from taskgaze.arrays import Array, Indices
from taskgaze.tasks import kernels
from taskgaze.tasks.durations import Durations

_KEPT_CELLS = 2**22  # beliefs that the smoother holds at once, unless √rows of them are more
_MIN_LIKELIHOOD = 1e-12  # beside the row's best, so that no evidence can rule out every node

Links = tuple[Indices, Indices, Array]  # from, to, chance


@dataclass(frozen=True)
class Routes:
    """Which node may follow which.

    Attributes:
        labels: Each node's step.
        start: The chance of each node at the first row.
        exits: Links from nodes to hubs.
        entries: Links from hubs to nodes.
    """

    labels: Indices
    start: Array
    exits: Links
    entries: Links


def join(*parts: tuple[Indices | int, Indices | int, Array | float]) -> Links:
    """Make one set of links from several, each broadcast, without those of no chance."""
    spread = ([each.ravel() for each in np.broadcast_arrays(*part)] for part in parts)
    sources, targets, chances = map(np.concatenate, zip(*spread, strict=True))
    return sources[chances > 0], targets[chances > 0], chances[chances > 0]


class Chain:
    """A hidden semi-Markov chain. Each row of evidence comes `gaps_s` after the one before.

    Likelihoods and chances have a column for each step or, `by_phase`, for each step's each phase.

    Attributes:
        first_cells: Where each node's phases begin in a belief.
    """

    def __init__(
        self, routes: Routes, durations: Durations, tick_s: float, *, by_phase: bool = False
    ) -> None:
        phases = durations.phases[routes.labels]
        last_cells = np.cumsum(phases) - 1
        self.first_cells = last_cells - phases + 1
        labels = routes.labels.repeat(phases)
        within = np.arange(len(labels)) - self.first_cells.repeat(phases)
        columns = durations.firsts[labels] + within if by_phase else labels
        follows, self._start = np.ones(len(labels)), np.zeros(len(labels))
        follows[self.first_cells], self._start[self.first_cells] = 0.0, routes.start
        (ended, to_hubs, leave), (from_hubs, begun, enter) = routes.exits, routes.entries
        self._layout: kernels.Layout = (
            (durations.phases / durations.means_s)[labels],
            follows,
            columns.astype(np.uint32),
            (last_cells[ended].astype(np.uint32), to_hubs.astype(np.uint32), leave),
            (from_hubs.astype(np.uint32), self.first_cells[begun].astype(np.uint32), enter),
            int(max(to_hubs.max(), from_hubs.max())) + 1,
            float(tick_s),
        )
        self._keep_none = np.zeros((0, len(labels)))

    def start(self) -> Array:
        """Return the belief before any evidence."""
        return self._start.copy()

    def filter(self, belief: Array, gaps_s: Array, likelihoods: Array) -> Array:
        """Update the belief in place, and return the steps' chances given the rows so far."""
        out = np.empty_like(likelihoods)
        kernels.forward(self._layout, belief, gaps_s, likelihoods, out, self._keep_none)
        return out

    def smooth(self, gaps_s: Array, likelihoods: Array) -> Array:
        """Return the steps' chances given every row. Beliefs are kept a block at a time."""
        size = max(_KEPT_CELLS // len(self._start), int(len(gaps_s) ** 0.5), 1)
        blocks = [slice(first, first + size) for first in range(0, len(gaps_s), size)]
        beliefs = [self.start()]
        for block in blocks[:-1]:
            beliefs.append(beliefs[-1].copy())
            self.filter(beliefs[-1], gaps_s[block], likelihoods[block])
        out, future = np.empty_like(likelihoods), np.ones_like(self._start)
        kept = np.empty((min(size, len(gaps_s)), len(future)))
        for block in reversed(blocks):
            rows = gaps_s[block], likelihoods[block], out[block], kept
            kernels.forward(self._layout, beliefs.pop(), *rows)
            kernels.backward(self._layout, future, *rows)
        return out


def from_logs(log_likelihoods: Array) -> Array:
    """Turn (rows, steps) logs of any size into the likelihoods that a chain takes."""
    relative = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
    return np.ascontiguousarray(np.maximum(relative, _MIN_LIKELIHOOD))
