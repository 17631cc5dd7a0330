"""The task model: evidence in, the state of the task out."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from taskgaze.arrays import Array, Indices
from taskgaze.records import CLOCK_JUMP_S, TaskEvidence, TaskState
from taskgaze.tasks.follower import Follower
from taskgaze.tasks.net import OTHER, TIME_FRAMES, Net, is_working

_AHEAD = 0.2  # of an average step: how far on the objects are forecast

Values = tuple[int | None, bool | None, bool | None, int | None]  # of the observed nodes


class TaskModel:
    """Infers which step someone is at, by exact filtering of a `Net`."""

    def __init__(self, net: Net) -> None:
        self.net = net
        self._follower = Follower(net.task, net.order, net.durations, net.tick_s, by_phase=True)
        self._ahead_s = _AHEAD * float(net.durations.means_s[:-1].mean())
        self._likelihood = lru_cache(maxsize=4096)(self._multiply_tables)
        self.reset()

    def reset(self) -> None:
        """Go back to the start of the task."""
        self._follower.reset()
        self._clock = _Clock(self.net)
        self._state: TaskState | None = None

    def step(self, evidence: TaskEvidence) -> TaskState:
        """Take in evidence. Any that is repeated or overtaken gets the last answer."""
        if self._state and evidence.stamp_s <= self._state.stamp_s:
            if self._state.stamp_s - evidence.stamp_s <= CLOCK_JUMP_S:
                return self._state
            self.reset()
        steps = self.update(evidence)
        p_next = self._follower.p_next()
        names, objects = self.net.steps, self.net.task.objects
        needed = self._follower.forecast(self._ahead_s) @ self.net.tables["gaze"][:, :-1]
        self._state = TaskState(
            stamp_s=evidence.stamp_s,
            step=names[steps.argmax()],
            steps=dict(zip(names, steps.tolist(), strict=True)),
            next_steps=dict(zip(self.net.task.names, p_next.tolist(), strict=True)),
            next_objects=dict(zip(objects, needed.tolist(), strict=True)),
            alert=self._follower.alert(),
        )
        return self._state

    def update(self, evidence: TaskEvidence) -> Array:
        """Filter alone, with stamps that increase; return the chance of each of `net.steps`."""
        gap_s, self._values, weight = self._clock.read(evidence)
        likelihood = self._likelihood(self._values)
        self._phases = self._follower.update(
            gap_s, likelihood if weight == 1 else likelihood**weight
        )
        return self.net.durations.by_step(self._phases)

    def hidden_objects(self) -> tuple[dict[str, float], dict[str, float]]:
        """Return the chances of the hand object and of the gaze object, as of the last evidence."""
        tables, recognised = self.net.tables, self._values[0]
        gaze = tables["gaze"] * (1 if recognised is None else tables["recognised"][:, recognised])
        gaze = self._phases @ (gaze / gaze.sum(axis=1, keepdims=True))
        return (
            dict(zip(self.net.hand_objects, (self._phases @ tables["hand"]).tolist(), strict=True)),
            dict(zip((*self.net.task.objects, OTHER), gaze.tolist(), strict=True)),
        )

    def likelihoods(self, run: Sequence[TaskEvidence]) -> tuple[Array, Array]:
        """Return a run's gaps, and what each row alone says of each phase."""
        gaps_s, values, weights = zip(*map(_Clock(self.net).read, run), strict=True)
        rows = np.array([self._likelihood(each) for each in values])
        return np.array(gaps_s), rows ** np.array(weights)[:, None]

    def smooth(self, run: Sequence[TaskEvidence]) -> Array:
        """Return (rows, steps) chances given the whole of a run. The filter is left as it is."""
        return self.net.durations.by_step(self._follower.chain.smooth(*self.likelihoods(run)))

    def align(self, run: Sequence[TaskEvidence], steps: Indices) -> Array:
        """Return (rows, phases) chances given the whole of a run, and its true steps."""
        gaps_s, likelihoods = self.likelihoods(run)
        allowed = np.eye(len(self.net.steps)).repeat(self.net.durations.phases, axis=1)[steps]
        return self._follower.chain.smooth(gaps_s, likelihoods * np.maximum(allowed, 1e-12))

    def _multiply_tables(self, values: Values) -> Array:
        tables = self.net.tables
        observed = tables["gaze"] @ tables["recognised"], *map(tables.get, _DIRECT)
        likelihood = np.ones(len(tables["gaze"]))
        for table, value in zip(observed, values, strict=True):
            if table is not None and value is not None:
                likelihood *= table[:, int(value)]
        return likelihood


_DIRECT = "quick", "reaching", "time"  # the observed nodes that hang on the step itself


class _Clock:
    """Turns evidence into the observed nodes' values, the time frame among them."""

    def __init__(self, net: Net) -> None:
        self._net = net
        self._last_s: float | None = None
        self._worked_s = 0.0

    def read(self, seen: TaskEvidence) -> tuple[float, Values, float]:
        """Return the time since the last row, the values, and how much they count."""
        net, is_first = self._net, self._last_s is None
        gap_s = 0.0 if self._last_s is None else seen.stamp_s - self._last_s
        self._last_s = seen.stamp_s
        self._worked_s += min(gap_s, 2 * net.tick_s) * is_working(seen)
        frame = int(TIME_FRAMES * self._worked_s / net.span_s)
        recognised = None if seen.gaze_object is None else net.object_number(seen.gaze_object)
        values = (
            recognised,
            seen.hand_is_quick,
            seen.reaching,
            frame if frame < TIME_FRAMES else None,
        )
        # Rows that come faster than those learned from are no more informative, all together.
        return gap_s, values, 1.0 if is_first else min(round(gap_s / net.tick_s, 6), 1.0)
