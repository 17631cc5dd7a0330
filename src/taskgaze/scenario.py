"""Robot and scenario files: a camera, a head, behaviours, and perhaps a simulated world."""

from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, model_validator

from taskgaze.errors import InputError, suggest
from taskgaze.files import shipped
from taskgaze.plugins import Choice
from taskgaze.robot import DEFAULT_PRIORITY, CameraSettings, Context, HeadSettings
from taskgaze.settings import Settings, override, read_yaml, validate
from taskgaze.tasks.settings import ExecutiveSettings, TaskModelSettings

MAX_BEHAVIOURS = 200


class Stream(IntEnum):
    """Separate random streams, so that every arbiter meets the same world."""

    WORLD = 0
    AGENT = 1


class Scenario(Settings):
    """A whole file. Each plug-in's own settings are checked when it is configured."""

    version: Literal[1] = Field(1, description="The file format's version.")
    camera: CameraSettings
    head: HeadSettings
    behaviours: tuple[Choice, ...] = Field(min_length=1, max_length=MAX_BEHAVIOURS)
    arbiter: Choice = Field(Choice(type="lookahead"), description="What chooses each look.")
    world: Choice | None = Field(None, description="The simulation to run in.")
    executive: ExecutiveSettings | None = Field(None, description="The robot's own tasks.")
    task_model: TaskModelSettings | None = Field(None, description="The task that it watches.")

    @model_validator(mode="after")
    def _give_notice_a_map(self) -> "Scenario":
        if self.camera.priority is None and any(b.type == "notice" for b in self.behaviours):
            camera = self.camera.model_copy(update={"priority": Choice(type=DEFAULT_PRIORITY)})
            object.__setattr__(self, "camera", camera)  # the model is frozen
        return self

    def with_arbiter(self, name: str | None) -> "Scenario":
        """Swap the arbiter; the file's settings for it stay if it is the file's own."""
        if name is None or name == self.arbiter.type:
            return self
        return self.model_copy(update={"arbiter": Choice(type=name)})

    def context(self, seed: int, stream: Stream, episode: int = 0) -> Context:
        """Return what the plug-ins of one episode are built with."""
        if seed < 0:
            raise InputError(f"The seed is {seed}; give a whole number, 0 or more.")
        rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(episode, stream)))
        rules = self.world.options if self.world else {}
        labels = [str(each.options["label"]) for each in self.behaviours if "label" in each.options]
        for listed in (each.options.get("labels") for each in self.behaviours):
            labels += map(str, listed) if isinstance(listed, list) else ()
        file = self.behaviours[0].file
        distinct = tuple(dict.fromkeys(labels))
        simulated = self.world is not None
        return Context(
            self.camera, self.head, rng, rules, distinct, file, simulated, self.behaviours
        )


def find_scenario(name: str | Path) -> Path:
    """Return the file of a built-in scenario, or the path as given."""
    built_in = {file.stem: file for file in shipped("sim/scenarios").glob("*.yaml")}
    if name in built_in:
        return built_in[str(name)]
    if (path := Path(name)).suffix or path.exists():
        return path
    raise InputError(
        f"Unknown scenario '{name}'. {suggest(str(name), built_in)} Or give a YAML file."
    )


def load_scenario(
    name: str | Path, assignments: Iterable[str] = (), world: str | None = None
) -> Scenario:
    """Read a scenario, then apply `--world` and `--set`."""
    file = find_scenario(name)
    tree = read_yaml(file)
    override(tree, [*([f"world.type={world}"] if world else []), *assignments])
    return validate(Scenario, tree, file)
