"""The `executive` and `task_model` sections of a robot file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, Field, ValidationInfo

from taskgaze.settings import Settings, beside_the_file
from taskgaze.tasks.graph import find_file, load_task

if TYPE_CHECKING:
    from taskgaze.tasks.model import TaskModel

ANTICIPATION = 9.0


def _beside_the_file(name: str, info: ValidationInfo) -> str:
    """Make a path absolute, and leave a built-in name, so that a recording finds either again."""
    path = Path(name)
    return str(beside_the_file(path, info).resolve()) if path.suffix else name


NameOrPath = Annotated[str, AfterValidator(_beside_the_file)]


class ExecutiveSettings(Settings):
    """What the robot itself sets out to do."""

    tasks: tuple[NameOrPath, ...] = Field(
        min_length=1, max_length=100, description="Task files or names, done one after another."
    )
    order: Literal["written", "random"] = Field(
        "written", description="Which of the steps that are ready comes first."
    )


class TaskModelSettings(Settings):
    """The task that someone is seen to do."""

    task: NameOrPath = Field(description="Its file, or a built-in task's name.")
    learned: NameOrPath | None = Field(
        None, description="The net's parameters. Without them, the task file's hints are used."
    )
    anticipation: float = Field(
        ANTICIPATION,
        ge=0,
        le=1e3,
        description="How many times more an object counts when it is sure to be needed.",
    )

    def build(self) -> "TaskModel":
        """Read the files and lay out the net."""
        from taskgaze.tasks.model import TaskModel  # brings numba
        from taskgaze.tasks.net import Net

        task = load_task(self.task)
        if self.learned is None:
            return TaskModel(Net.assumed(task))
        return TaskModel(Net.load(task, find_file(self.learned, ".npz")))
