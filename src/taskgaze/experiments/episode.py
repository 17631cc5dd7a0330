"""One agent in one simulated world, from the first frame to the last."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import fsum
from typing import Protocol

from taskgaze.arbiters import ARBITERS
from taskgaze.arrays import Image
from taskgaze.controller import GazeController
from taskgaze.errors import InputError
from taskgaze.heads.guard import Guard
from taskgaze.records import Gaze, Observation
from taskgaze.robot import HeadSettings
from taskgaze.routines import Frame
from taskgaze.routines.perception import Perception
from taskgaze.scenario import Scenario, Stream
from taskgaze.worlds import WORLDS, Command, Mode, Step, World

Sensed = Frame | Observation


class Agent(Protocol):
    """Whatever answers a world: code in this process, or ROS nodes in others."""

    def respond(self, sensed: Sensed, now_s: float, until_s: float) -> Command:
        """Decide at `now_s`, and say where the head is to be at `until_s`."""


class SimulatedHead:
    """A head that starts where its first frame was taken, and is always where the guard says."""

    def __init__(self, head: HeadSettings) -> None:
        self._guard = Guard(head)
        self._started = False

    def follow(self, gaze: Gaze, seen: Observation, now_s: float, until_s: float) -> Command:
        """Head for the gaze from `now_s`, and return where that leads by `until_s`."""
        if not self._started:
            self._guard.reset(seen.pan_rad, seen.tilt_rad)
            self._started = True
        self._guard.set_goal(gaze.pan_rad, gaze.tilt_rad, now_s)
        return Command(gaze, *self._guard.advance(until_s))


class LocalAgent:
    """The routines, the controller and the guard, called one after the other.

    Attributes:
        on_decision: Gets each observation, its answer and its image. A recorder's `add` fits.
    """

    def __init__(self, scenario: Scenario, seed: int, episode: int = 0) -> None:
        self.on_decision: Callable[[Observation, Gaze, Image | None], None] | None = None
        self._controller = GazeController(scenario, seed, episode)
        self._head = SimulatedHead(scenario.head)

    @cached_property
    def _perception(self) -> Perception:
        return Perception(self._controller.context)  # only worlds that show images need one

    def respond(self, sensed: Sensed, now_s: float, until_s: float) -> Command:
        seen = self._perception.observe(sensed) if isinstance(sensed, Frame) else sensed
        gaze = self._controller.step(seen)
        if self.on_decision:
            self.on_decision(seen, gaze, sensed.rgb if isinstance(sensed, Frame) else None)
        return self._head.follow(gaze, seen, now_s, until_s)


@dataclass(frozen=True)
class Episode:
    """What happened."""

    steps: Sequence[Step]
    totals: Mapping[str, float]

    @property
    def total_reward(self) -> float:
        """The return: every step's reward, undiscounted."""
        return fsum(step.reward for step in self.steps)

    def summary(self) -> dict[str, float]:
        """Return the figures that `run --json` prints."""
        return {"return": self.total_reward, "steps": len(self.steps), **self.totals}


def build_world(scenario: Scenario, seed: int, episode: int = 0, *, shown: bool = False) -> World:
    """Build the scenario's world. It does not depend on the arbiter, so comparisons are paired."""
    if scenario.world is None:
        raise InputError("The file has no world section. Add one, or pass --world watch.")
    arbiter, world = ARBITERS.find(scenario.arbiter.type), WORLDS.configure(scenario.world, "world")
    every_look = getattr(arbiter, "needs_every_look", False)
    if every_look and not getattr(world.factory, "offers_every_look", False):
        raise InputError(f"The world {scenario.world.type} has no floor; compare with the oracle.")
    context = scenario.context(seed, Stream.WORLD, episode)
    return world.build(context, Mode(shown, getattr(arbiter, "needs_truth", False), every_look))


def play(
    world: World, agent: Agent, on_step: Callable[[Step, Sensed], None] | None = None
) -> Episode:
    """Run to the end. `on_step` gets each step with what its look then brought in."""
    steps: list[Step] = []
    sensed = world.sense()
    while not world.done:
        now_s, until_s = len(steps) * world.period_s, (len(steps) + 1) * world.period_s
        command = agent.respond(sensed, now_s, until_s)
        steps.append(Step(command.gaze, world.advance(command)))
        sensed = world.sense()
        if on_step:
            on_step(steps[-1], sensed)
    return Episode(steps, world.totals())
