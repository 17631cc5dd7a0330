"""Gymnasium environments in which the action is where to look. Importing this registers them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from taskgaze import settings
from taskgaze.arbiters import HeadModel, Look
from taskgaze.arbiters.policy import ByBehaviour, ByDirection, Features, Menu, observe
from taskgaze.behaviours import Stakes
from taskgaze.controller import GazeController
from taskgaze.errors import InputError, needs_extra
from taskgaze.experiments.episode import SimulatedHead, build_world
from taskgaze.plugins import Choice
from taskgaze.robot import Context
from taskgaze.routines import Frame
from taskgaze.routines.perception import Perception
from taskgaze.scenario import Scenario, load_scenario

with needs_extra("gym", "An environment"):
    import gymnasium
    from gymnasium import spaces


class Listener:
    """Sits in the arbiter's place and passes the stakes on, so that the choice is made outside."""

    class Settings(settings.Settings):
        """Who is told."""

        tell: Callable[[Mapping[str, Stakes], HeadModel], None]

    def __init__(self, settings: Settings, context: Context) -> None:
        self._tell = settings.tell

    def choose(self, stakes: Mapping[str, Stakes], head: HeadModel) -> Look:
        self._tell(stakes, head)
        return Look(head.pan_rad, head.tilt_rad, next(iter(stakes)), "not yet chosen")


class _PausedEpisode:
    """An episode that stops wherever an arbiter would be asked."""

    def __init__(self, scenario: Scenario, seed: int, episode: int) -> None:
        listener = Choice.model_validate({"type": f"{__name__}:Listener", "tell": self._hear})
        scenario = scenario.model_copy(update={"arbiter": listener})
        self._controller = GazeController(scenario, seed, episode)
        self.world = build_world(scenario, seed, episode)
        self._head, self._steps = SimulatedHead(scenario.head), 0
        if not self._sense():
            raise InputError("Every behaviour is switched off; give one an importance above 0.")

    def play(self, look: Look) -> float:
        """Take the look, and return the reward until the next choice. A repeated frame has none."""
        pan_rad, tilt_rad = self._controller.context.head.clamp(look.pan_rad, look.tilt_rad)
        reward, period_s = 0.0, self.world.period_s
        while True:
            gaze = replace(self._gaze, pan_rad=pan_rad, tilt_rad=tilt_rad, winner=look.winner)
            times_s = self._steps * period_s, (self._steps + 1) * period_s
            reward += self.world.advance(self._head.follow(gaze, self._seen, *times_s))
            self._steps += 1
            if self._sense() or self.world.done:
                return reward

    @cached_property
    def _perception(self) -> Perception:
        return Perception(self._controller.context)

    def _sense(self) -> bool:
        sensed, self._asked = self.world.sense(), False
        self._seen = self._perception.observe(sensed) if isinstance(sensed, Frame) else sensed
        self._gaze = self._controller.step(self._seen)
        return self._asked

    def _hear(self, stakes: Mapping[str, Stakes], head: HeadModel) -> None:
        self.question, self._asked = (stakes, head), True


class GazeEnv(gymnasium.Env[Features, np.int64]):
    """The behaviours keep their beliefs and steer the body; the policy picks each look.

    `reset(seed=s)` gives the first world of `taskgaze compare --seed s`, and each plain `reset()`
    the next. The reward is the world's, and the last `info` holds its totals.

    Args:
        scenario: A built-in scenario or a file.
        menu: The looks on offer, which fix the actions and the observations.
        assignments: Changes, as `--set` takes them.
    """

    def __init__(
        self, scenario: str | Path, menu: type[Menu], assignments: Iterable[str] = ()
    ) -> None:
        self._scenario, self._make_menu = load_scenario(scenario, assignments), menu
        self._episode = _PausedEpisode(self._scenario, 0, 0)
        self._seed: int | None = None
        self._number = 0
        looks, features = menu().describe(*self._episode.question).shape
        self.action_space = spaces.Discrete(looks)
        self.observation_space = spaces.Box(0, 1, (looks * features,), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Features, dict[str, Any]]:
        super().reset(seed=seed)
        self._number += 1
        if seed is not None or self._seed is None:
            self._seed = int(self.np_random.integers(2**32)) if seed is None else seed
            self._number = 0
        self.close()
        self._episode = _PausedEpisode(self._scenario, self._seed, self._number)
        self._menu = self._make_menu()
        return observe(self._menu, *self._episode.question), {}

    def step(self, action: np.int64) -> tuple[Features, float, bool, bool, dict[str, Any]]:
        world = self._episode.world
        if world.done:
            raise gymnasium.error.ResetNeeded("The episode is over; call reset().")
        if not self.action_space.contains(action):
            raise InputError(f"The action is {action!r}; give one from {self.action_space}.")
        reward = self._episode.play(self._menu.look(int(action)))
        info: dict[str, Any] = dict(world.totals()) if world.done else {}
        # Only the clock ends these episodes, so they are truncated and never terminated.
        return observe(self._menu, *self._episode.question), reward, False, world.done, info

    def close(self) -> None:
        self._episode.world.close()


for _name, _scenario, _menu in (
    ("WalkPaper", "walk-paper", ByBehaviour),
    ("Walk", "walk", ByBehaviour),
    ("Watch", "watch", ByDirection),
):
    gymnasium.register(
        f"taskgaze/{_name}-v0", f"{__name__}:GazeEnv", kwargs={"scenario": _scenario, "menu": _menu}
    )
