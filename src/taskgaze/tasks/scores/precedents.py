"""The order of steps when no task is given: follow a run seen before, and stray now and then.

A node is a place in one of those runs. As it ends, the next is the place after it or, on
straying, any place with a step that tends to follow. That keeps what a table of pairs cannot,
such as which step came before the pause, and which are over by now.
"""

from collections.abc import Sequence

import numpy as np

from taskgaze.arrays import Indices
from taskgaze.tasks.chain import Routes, join

MAX_PLACES = 2000  # bounds the cost of a row


def follow_precedents(runs: Sequence[Indices], step_count: int, p_stray: float) -> Routes:
    """Lay out the nodes. Hubs are the steps to stray to, and then the places."""
    pairs = np.full((step_count + 1, step_count), 1 / step_count)  # the last row is the start
    for run in runs:
        np.add.at(pairs, (np.append(step_count, run[:-1]), run), 1.0)
    np.fill_diagonal(pairs, 0.0)
    pairs /= pairs.sum(axis=1, keepdims=True)

    # Runs of one step each give every step a place, whatever the precedents hold.
    kept = _first_places(runs) if p_stray < 1 else []
    labels = np.concatenate([*kept, np.arange(step_count)])
    ends = np.cumsum([*map(len, kept), *[1] * step_count])
    places, steps = np.arange(len(labels)), np.arange(step_count)
    p_follow = np.full(len(labels), 1 - p_stray)
    p_follow[ends - 1] = 0.0
    shares = 1 / np.bincount(labels)[labels]
    start = p_stray * pairs[-1, labels] * shares
    start[np.append(0, ends)[: len(kept)]] += (1 - p_stray) / max(len(kept), 1)
    exits = join(
        (places, step_count + places, p_follow),
        (places[:, None], steps, (1 - p_follow)[:, None] * pairs[labels]),
    )
    entries = join((step_count + places, places + 1, np.sign(p_follow)), (labels, places, shares))
    return Routes(labels, start, exits, entries)


def _first_places(runs: Sequence[Indices]) -> list[Indices]:
    starts = np.cumsum([0, *map(len, runs[:-1])])
    return [run[: MAX_PLACES - at] for run, at in zip(runs, starts, strict=True) if at < MAX_PLACES]
