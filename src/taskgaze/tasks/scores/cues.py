"""What is known of each step at each row: the chains' chances, and the evidence around the row.

A classifier stays wrong for seconds on end, so a chain must discount its scores, and then it is
slow to see a change. Weighing these cues together gives both the long view and the quick one.
"""

from collections.abc import Sequence

import numpy as np

from taskgaze.arrays import Array
from taskgaze.jit import compiled
from taskgaze.tasks.scores.habits import Habits, Opinion

_MEMORIES = 4.0 ** np.arange(-2, 2)  # in lengths of an average step
_FLOOR = 1e-3  # no chain is taken to be surer than this
_MOST_TOTALS = 3.0  # a step that runs on is no less likely for running on still more


class Cues:
    """Gives (rows, steps, cues) for one recording, whole or a part at a time."""

    def __init__(self, habits: Habits, opinions: Sequence[Opinion], shares: Array) -> None:
        self._habits, self._opinions, self._log_shares = habits, opinions, np.log(shares)
        self._beliefs = [opinion.chain.start() for opinion in opinions]
        self._memories_s = habits.step_s * _MEMORIES
        self._recent = np.zeros((len(_MEMORIES), len(shares)))
        self._spent_s = np.zeros(len(shares))
        self._last_s: float | None = None

    def online(self, times_s: Array, evidence: Array) -> list[Array]:
        """Return cues that use only the past, for rows that follow those of the last call."""
        gaps_s, ticks = self._gaps(times_s, self._last_s)
        self._last_s = times_s[-1]
        chances = [
            opinion.chances(gaps_s, ticks, evidence, belief)
            for opinion, belief in zip(self._opinions, self._beliefs, strict=True)
        ]
        spent_s = self._spent_s + np.cumsum(gaps_s[:, None] * chances[0], axis=0)
        self._spent_s = spent_s[-1]
        recent = _fade(self._recent, gaps_s, self._memories_s, evidence)
        return [*self._common(chances, evidence, spent_s), *recent]

    def smoothed(self, times_s: Array, evidence: Array) -> list[Array]:
        """Return cues that use the whole recording."""
        gaps_s, ticks = self._gaps(times_s, None)
        chances = [opinion.chances(gaps_s, ticks, evidence, None) for opinion in self._opinions]
        before = _fade(self._recent * 0, gaps_s, self._memories_s, evidence)
        back_s = np.append(0.0, gaps_s[:0:-1])
        after = _fade(self._recent * 0, back_s, self._memories_s, evidence[::-1].copy())
        return [*self._common(chances, evidence, gaps_s @ chances[0]), *before, *after[:, ::-1]]

    def _gaps(self, times_s: Array, last_s: float | None) -> tuple[Array, Array]:
        gaps_s = np.diff(times_s, prepend=times_s[0] if last_s is None else last_s)
        ticks = gaps_s / self._habits.tick_s
        ticks[0] += last_s is None
        return gaps_s, ticks

    def _common(self, chances: Sequence[Array], evidence: Array, spent_s: Array) -> list[Array]:
        used_up = np.log1p(np.minimum(spent_s / self._habits.totals_s, _MOST_TOTALS))
        logs = [np.log(each + _FLOOR) for each in chances]
        return list(np.broadcast_arrays(*logs, evidence, self._log_shares, used_up))


@compiled
def _fade(means: Array, gaps_s: Array, memories_s: Array, values: Array) -> Array:
    """Carry fading means on in place, and return them as (memories, rows, steps)."""
    out = np.empty((len(memories_s), len(values), values.shape[1]))
    for memory in range(len(memories_s)):
        for row in range(len(values)):
            share = -np.expm1(-gaps_s[row] / memories_s[memory])
            for step in range(values.shape[1]):
                means[memory, step] += share * (values[row, step] - means[memory, step])
                out[memory, row, step] = means[memory, step]
    return out
