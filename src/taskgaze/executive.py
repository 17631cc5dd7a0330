"""The central executive: which step the robot is on, and so which behaviours are active."""

from collections.abc import Mapping, Sequence

import numpy as np

from taskgaze.behaviours.protocols import Behaviour, Finishes
from taskgaze.errors import InputError, suggest
from taskgaze.plugins import Configured
from taskgaze.settings import locate
from taskgaze.tasks.graph import Task, TaskStep, find_file, load_task
from taskgaze.tasks.settings import ExecutiveSettings

Recipes = Mapping[str, Configured[Behaviour]]


class Executive:
    """Works through tasks. A behaviour that no step names is active throughout.

    A step ends when those of its behaviours that can finish have; if none can, after its duration.

    Attributes:
        step: The step under way; empty before the first cycle and after the last step.
    """

    def __init__(
        self,
        settings: ExecutiveSettings | None,
        recipes: Recipes,
        behaviours: Mapping[str, Behaviour],
        rng: np.random.Generator,
    ) -> None:
        chance = rng if settings and settings.order == "random" else None
        # The order is drawn at once, so that it is the same whichever arbiter draws next.
        self._plan = [
            (name, task.steps[name])
            for task in load_tasks(settings.tasks if settings else (), recipes)
            for name in _in_order(task, chance)
        ]
        self._behaviours = behaviours
        self._governed = {each for step in self._plan for each in _behaviours_of(*step)}
        self._active: Sequence[str] = ()
        self._finishing: list[Finishes] = []
        self._due_s = -np.inf
        self.step = ""

    def select(self, importances: Mapping[str, float], now_s: float) -> dict[str, float]:
        """Move on if the step is over, and keep the behaviours that are to be active."""
        if all(each.finished for each in self._finishing) and now_s >= self._due_s:
            self._begin_next(now_s)
        return {
            name: importance
            for name, importance in importances.items()
            if name in self._active or name not in self._governed
        }

    def _begin_next(self, now_s: float) -> None:
        if not self._plan:
            self.step, self._active, self._due_s = "", (), np.inf
            return
        self.step, step = self._plan.pop(0)
        self._active = _behaviours_of(self.step, step)
        behaviours = [self._behaviours[name] for name in self._active]
        self._finishing = [each for each in behaviours if isinstance(each, Finishes)]
        self._due_s = now_s if self._finishing else now_s + step.duration_s
        for each in self._finishing:
            each.begin(self.step)


def load_tasks(names: Sequence[str], recipes: Recipes) -> list[Task]:
    """Read the tasks, and check that the robot has every behaviour that they call for."""
    files = [find_file(name, ".yaml") for name in names]
    tasks = [load_task(file) for file in files]
    for file, task in zip(files, tasks, strict=True):
        for name, step in task.steps.items():
            where = locate(file, "steps", name, "behaviours")
            for each in _behaviours_of(name, step):
                if each not in recipes:
                    hint = suggest(each, recipes)
                    raise InputError(f"{where}the robot has no behaviour '{each}'. {hint}")
                if name not in getattr(recipes[each].settings, "steps", (name,)):
                    raise InputError(
                        f"{where}'{each}' is not told how to do this step; add it to its steps."
                    )
    return tasks


def _behaviours_of(name: str, step: TaskStep) -> Sequence[str]:
    return step.behaviours or (name,)


def _in_order(task: Task, rng: np.random.Generator | None) -> list[str]:
    done: list[str] = []
    while ready := [
        name for name, step in task.steps.items() if name not in done and {*step.needs} <= {*done}
    ]:
        done.append(ready[rng.integers(len(ready)) if rng else 0])
    return done
