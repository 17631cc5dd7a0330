"""Counting and listing how far a task can have got.

A stage is a set of steps, as a bit mask, that holds all that its steps need. A task state is a
stage together with a step that is ready, and under way.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from taskgaze.arrays import Indices

_MAX_SUBPROBLEMS = 20_000  # counting is #P-hard, and a refusal must still be quick


@dataclass(frozen=True)
class Stages:
    """Every stage of a task; the first has nothing done, and the last everything.

    Attributes:
        done: (stages, steps) 1 where the step is done.
        missing: (stages, steps) how many of the steps that it needs are not.
        after: (stages, steps) the stage that follows it. What it needed counts as skipped.
    """

    done: Indices
    missing: Indices
    after: Indices


def list_stages(before: Sequence[int]) -> Stages:
    """Enumerate the stages, given each step's mask of all that it needs."""
    brings = [mask | 1 << step for step, mask in enumerate(before)]
    found = {0}
    for mask in brings:
        found |= {state | mask for state in found}
    masks, bits = np.array(sorted(found), np.int64), np.arange(len(before))
    done = masks[:, None] >> bits & 1
    needs = np.array(before, np.int64)[:, None] >> bits & 1
    after = np.searchsorted(masks, masks[:, None] | np.array(brings, np.int64))
    return Stages(done, (1 - done) @ needs.T, after)


def count_states(before: Sequence[int]) -> int | None:
    """Count the states without listing them; None if even that would be slow."""
    steps = range(len(before))
    later = [sum(1 << other for other in steps if before[other] >> step & 1) for step in steps]
    linked = [before[step] | later[step] | 1 << step for step in steps]
    known = {0: 1}

    def count(left: int) -> int:
        """Count the stages of the steps that are left."""
        if left not in known:
            if len(known) > _MAX_SUBPROBLEMS:
                raise TimeoutError
            if (part := _connected(left, linked)) != left:
                known[left] = count(part) * count(left & ~part)
            else:  # a step is either undone, with all that follows it, or done, with all before
                step = max(members(left), key=lambda each: (linked[each] & left).bit_count())
                rest = left & ~(1 << step)
                known[left] = count(rest & ~later[step]) + count(rest & ~before[step])
        return known[left]

    try:
        return sum(count((1 << len(before)) - 1 & ~linked[step]) for step in steps)
    except TimeoutError:
        return None


def members(mask: int) -> Iterator[int]:
    """Yield the steps in a mask."""
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def _connected(left: int, linked: Sequence[int]) -> int:
    part, new = 0, left & -left
    while new:
        part |= new
        for step in members(new):
            new |= linked[step]
        new &= left & ~part
    return part
