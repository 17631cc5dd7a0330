"""A belief over a task's states, whatever the evidence is: what comes next, and what is amiss."""

import numpy as np

from taskgaze.arrays import Array
from taskgaze.tasks.chain import Chain
from taskgaze.tasks.durations import Durations
from taskgaze.tasks.graph import Task
from taskgaze.tasks.order import EARLY, Order, standings, unroll
from taskgaze.tasks.states import list_stages, members

ALERT_AT = 0.9  # the chance of a step having come too early


class Follower:
    """Filters likelihoods of a task's steps, and last of the pause, one row at a time."""

    def __init__(
        self,
        task: Task,
        order: Order,
        durations: Durations,
        tick_s: float,
        *,
        by_phase: bool = False,
    ) -> None:
        self._task, self._stages = task, list_stages(task.before)
        self._nodes = unroll(self._stages, order)
        self._early = np.flatnonzero(standings(self._stages).ravel() >= EARLY)
        self.chain = Chain(self._nodes.routes, durations, tick_s, by_phase=by_phase)
        self._silence = np.ones((1, durations.phases.sum() if by_phase else len(durations.phases)))
        self.reset()

    def reset(self) -> None:
        """Go back to the start of the task."""
        self._belief = self.chain.start()

    def update(self, gap_s: float, likelihood: Array) -> Array:
        """Return each step's chance, after evidence that comes `gap_s` after the last."""
        chances: Array = self.chain.filter(self._belief, np.array([gap_s]), likelihood[None])[0]
        return chances

    def forecast(self, ahead_s: float) -> Array:
        """Return the chances that `update` would give after that long with no evidence."""
        chances: Array = self.chain.filter(self._belief.copy(), np.array([ahead_s]), self._silence)
        return chances.ravel()

    def p_next(self) -> Array:
        """Return each step's chance of being the next to begin."""
        chances: Array = np.bincount(self._nodes.junctions, self._by_node()) @ self._nodes.p_next
        return chances

    def alert(self) -> str:
        """If the present step probably came too early, say how; otherwise return nothing."""
        chances = self._by_node()[self._early]
        if chances.sum() < ALERT_AT:
            return ""
        node = self._early[chances.argmax()]
        names = self._task.names
        stage, step = divmod(int(node), len(names))
        done = self._stages.done[stage]
        missed = [f"'{names[each]}'" for each in members(self._task.before[step]) if not done[each]]
        return f"'{names[step]}' began before {' and '.join(missed)}"

    def _by_node(self) -> Array:
        return np.add.reduceat(self._belief, self.chain.first_cells)
