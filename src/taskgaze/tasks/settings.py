"""The `executive` and `task_model` sections of a robot file."""

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from taskgaze.settings import RelativePath, Settings
from taskgaze.tasks.graph import TaskFile, load_task

if TYPE_CHECKING:
    from taskgaze.tasks.model import TaskModel


class ExecutiveSettings(Settings):
    """What the robot itself sets out to do."""

    tasks: tuple[TaskFile, ...] = Field(
        min_length=1, max_length=100, description="Task files, done one after another."
    )
    order: Literal["written", "random"] = Field(
        "written", description="Which of the steps that are ready comes first."
    )


class TaskModelSettings(Settings):
    """The task that someone is seen to do."""

    task: TaskFile = Field(description="Its file, or a built-in task's name.")
    learned: RelativePath | None = Field(
        None, description="The net's parameters. Without them, the task file's hints are used."
    )
    anticipation: float = Field(
        9.0, ge=0, le=1e3, description="An object sure to be needed next gains this many times its importance."
    )

    def build(self) -> "TaskModel":
        """Read the files and lay out the net."""
        from taskgaze.tasks.model import TaskModel  # brings numba
        from taskgaze.tasks.net import Net

        task = load_task(self.task)
        return TaskModel(Net.load(task, self.learned) if self.learned else Net.assumed(task))
