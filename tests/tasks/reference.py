"""The task net written out node by node for pyAgrum, sharing only its parameters with ours."""

from itertools import combinations, product

import numpy as np
import pyagrum as gum

from taskgaze.tasks.kernels import MAX_MOVING
from taskgaze.tasks.net import TIME_FRAMES
from taskgaze.tasks.order import RESTART, STAYS_OVER

CARRIED = "done", "last", "resting", "phase"
STAYS, ADVANCES, ENDS = range(3)


class Reference:
    """`slices` ticks of the net. `last` is a step or the start; `choice` adds pause and restart."""

    def __init__(self, net, slices):
        self.net, self.count = net, len(net.task.names)
        self.needs = [self._all_needs(name) for name in net.task.names]
        sets = (
            set(each) for n in range(self.count + 1) for each in combinations(range(self.count), n)
        )
        self.stages = [done for done in sets if all(self.needs[step] <= done for step in done)]
        self.sizes = len(self.stages), self.count + 1, 2, max(net.durations.phases.max(), 2)
        self.bn = gum.BayesNet()
        for name, size in zip(CARRIED, self.sizes, strict=True):
            self._add(f"{name}0", [], np.full(size, 1 / size))
        self._add("prior", [f"{name}0" for name in CARRIED], np.full((*self.sizes, 2), 0.5))
        self.set_prior(self._start())
        for t in range(slices):
            if t:
                self._add_transition(t)
            self._add_observed(t)

    def set_prior(self, joint):
        """Give the first slice a joint distribution, by way of a child that is always observed."""
        self._fill("prior", [f"{name}0" for name in CARRIED], np.stack([1 - joint, joint], -1))

    def infer(self, rows, first=0):
        engine = gum.LazyPropagation(self.bn)
        engine.setNumberOfThreads(1)
        seen = {f"{k}{t}": v for t, row in enumerate(rows, first) for k, v in row.items()}
        engine.setEvidence({"prior": 1, **seen})
        return engine

    def filter(self, rows):
        """Yield the steps' chances, row by row, with two slices."""
        for t, row in enumerate(rows):
            now = min(t, 1)
            engine, names = self.infer([row], now), [f"{name}{now}" for name in CARRIED]
            engine.addJointTarget(set(names))
            joint = engine.jointPosterior(set(names)).reorganize(names[::-1]).toarray()
            self.set_prior(joint)
            yield np.append(joint[:, :-1, 0].sum(axis=(0, 2)), joint[:, :, 1].sum())

    def _all_needs(self, name):
        direct = self.net.task.steps[name].needs
        return {*map(self.net.task.names.index, direct)}.union(*map(self._all_needs, direct))

    def _p_next(self, done, last):
        order, missing = self.net.order, [len(needs - done) for needs in self.needs]
        standing = [1 if s in done else (0, 2, 3)[min(missing[s], 2)] for s in range(self.count)]
        weights = np.exp(order.logits[standing, range(self.count)] + order.pairs[last])
        return weights / weights.sum()

    def _after(self, stage, step):
        return self.stages.index(self.stages[stage] | self.needs[step] | {step})

    def _start(self):
        joint, p_pause = np.zeros(self.sizes), self.net.order.pauses[-1]
        joint[0, -1, 1, 0] = p_pause
        for step, chance in enumerate(self._p_next(set(), self.count)):
            joint[self._after(0, step), step, 0, 0] = (1 - p_pause) * chance
        return joint

    def _add_transition(self, t):
        n, durations = self.count, self.net.durations
        pause, restart, none = n, n + 1, n + 2

        def event(last, resting, phase):
            step = n if resting else last
            phases = durations.phases[step]
            moves = min(self.net.tick_s * phases / durations.means_s[step], MAX_MOVING)
            return {STAYS: 1 - moves, ENDS if phase >= phases - 1 else ADVANCES: moves}

        def choice(stage, last, resting, event):
            if event != ENDS:
                return {none: 1}
            p_pause = 0 if resting else self.net.order.pauses[last]
            p_pause += (1 - p_pause) * STAYS_OVER * (len(self.stages[stage]) == n)
            chances = np.append((1 - p_pause) * self._p_next(self.stages[stage], last), p_pause)
            return {**dict(enumerate((1 - RESTART) * chances)), restart: RESTART}

        def done(stage, choice):
            return {self._after(stage, choice) if choice < n else stage * (choice != restart): 1}

        def last(last, choice):
            return {last if choice in (pause, none) else min(choice, n): 1}

        def resting(resting, choice):
            return {resting if choice == none else int(choice >= n): 1}

        def phase(phase, event):
            return {0 if event == ENDS else min(phase + event, self.sizes[3] - 1): 1}

        was = [f"{name}{t - 1}" for name in CARRIED]
        self._add_rule(f"event{t}", 3, was[1:], event)
        self._add_rule(f"choice{t}", n + 3, [*was[:3], f"event{t}"], choice)
        for rule, before, size in zip((done, last, resting, phase), was, self.sizes, strict=True):
            cause = f"event{t}" if rule is phase else f"choice{t}"
            self._add_rule(f"{rule.__name__}{t}", size, [before, cause], rule)

    def _add_observed(self, t):
        n, parents = self.count, [f"last{t}", f"resting{t}"]
        self._add_rule(f"step{t}", n + 1, parents, lambda last, rests: {n if rests else last: 1})
        phases = self.net.durations.phases
        rows = [
            [phases[:step].sum() + min(phase, phases[step] - 1) for phase in range(self.sizes[3])]
            for step in range(n + 1)
        ]
        for name, table in self.net.tables.items():
            if name == "recognised":
                self._add(f"{name}{t}", [f"gaze{t}"], table)
            else:
                self._add(f"{name}{t}", [f"step{t}", f"phase{t}"], table[np.array(rows)])

    def _add_rule(self, name, size, parents, rule):
        shape = [self.bn.variable(parent).domainSize() for parent in parents]
        table = np.zeros((*shape, size))
        for values in product(*map(range, shape)):
            for value, chance in rule(*values).items():
                table[(*values, value)] = chance
        self._add(name, parents, table)

    def _add(self, name, parents, table):
        self.bn.add(gum.RangeVariable(name, name, 0, int(table.shape[-1]) - 1))
        for parent in parents:
            self.bn.addArc(parent, name)
        self._fill(name, parents, table)

    def _fill(self, name, parents, table):
        cpt, axes = self.bn.cpt(name), [*parents, name]
        cpt[:] = np.ascontiguousarray(table.transpose([axes.index(n) for n in cpt.names[::-1]]))


def observed(net, run):
    """Return each row's values of the observed nodes, for evidence that comes once a tick."""
    rows, worked_s = [], 0.0
    for before, seen in zip([run[0], *run], run, strict=False):
        if seen.reaching is not False or seen.hand_is_quick is not False:
            worked_s += seen.stamp_s - before.stamp_s
        frame = int(TIME_FRAMES * worked_s / net.span_s)
        values = {
            "recognised": seen.gaze_object and net.object_number(seen.gaze_object),
            "quick": seen.hand_is_quick,
            "reaching": seen.reaching,
            "time": frame if frame < TIME_FRAMES else None,
        }
        rows.append({name: int(value) for name, value in values.items() if value is not None})
    return rows
