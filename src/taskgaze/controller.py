"""The core cycle, with no clock, thread or device in it: `step(observation) -> gaze`."""

import logging
from collections.abc import Collection, Mapping
from pathlib import Path

from taskgaze.arbiters import ARBITERS, Arbiter, HeadModel, Look
from taskgaze.arrays import Array
from taskgaze.behaviours import BEHAVIOURS, Acts, Behaviour, Stakes, Tracks
from taskgaze.behaviours.protocols import MAX_IMPORTANCE, Answers, Finds, bid
from taskgaze.behaviours.weighted import WeightedStakes
from taskgaze.errors import InputError, suggest
from taskgaze.executive import Executive
from taskgaze.geometry.view import View
from taskgaze.plugins import Choice, Configured
from taskgaze.records import (
    CLOCK_JUMP_S,
    Action,
    Gaze,
    Observation,
    Odometry,
    SearchState,
    SearchStatus,
)
from taskgaze.scenario import Scenario, Stream, load_scenario
from taskgaze.settings import locate
from taskgaze.tasks.anticipation import Anticipation

_log = logging.getLogger(__name__)


class GazeController:
    """Decides where to look, and what the body does, from one observation at a time.

    The same observations and seed always give the same decisions.
    """

    def __init__(self, scenario: Scenario, seed: int = 0, episode: int = 0) -> None:
        self.scenario = scenario
        self.context = scenario.context(seed, Stream.AGENT, episode)
        self._recipes = configure_behaviours(scenario)
        self._arbiter_recipe = configure_arbiter(scenario, self._recipes)
        self._importances: dict[str, float] = {
            name: recipe.settings.importance for name, recipe in self._recipes.items()
        }
        self.reset()

    @classmethod
    def from_file(
        cls, file: str | Path, seed: int = 0, arbiter: str | None = None
    ) -> "GazeController":
        """Build from a robot file or a scenario's name. No device is opened, no detector loaded."""
        return cls(load_scenario(file).with_arbiter(arbiter), seed)

    @property
    def importances(self) -> Mapping[str, float]:
        """Each behaviour's importance now, by name."""
        return dict(self._importances)

    def reset(self) -> None:
        """Forget every belief. Importances stay as they are."""
        self._behaviours = {n: recipe.build(self.context) for n, recipe in self._recipes.items()}
        self._acting = {n: each for n, each in self._behaviours.items() if isinstance(each, Acts)}
        self._tracking = [each for each in self._behaviours.values() if isinstance(each, Tracks)]
        self._answering = [each for each in self._behaviours.values() if isinstance(each, Answers)]
        self._finding = [each for each in self._behaviours.values() if isinstance(each, Finds)]
        self._arbiter = self._arbiter_recipe.build(self.context)
        self._executive = Executive(
            self.scenario.executive, self._recipes, self._behaviours, self.context.rng
        )
        self._anticipation = Anticipation(self.scenario.task_model)
        self._odometry = Odometry()
        self._gaze: Gaze | None = None

    def step(self, seen: Observation) -> Gaze:
        """Take in an observation and decide. A repeated or overtaken frame gets the last answer."""
        self._set_importances(seen.importances)
        if self._gaze and seen.stamp_s <= self._gaze.stamp_s:
            if (jump_s := self._gaze.stamp_s - seen.stamp_s) <= CLOCK_JUMP_S:
                return self._gaze
            _log.warning("The clock went back %.1f s; starting afresh.", jump_s)
            self.reset()

        if seen.requests and not self._answering:
            self._add_look_at()
        lens, head = self.context.camera.lens, self.context.head
        self._odometry = seen.odometry or self._odometry
        view = View(lens, seen.pan_rad, seen.tilt_rad, head.height_m, self._odometry)
        for behaviour in self._behaviours.values():
            behaviour.update(seen, view)

        self._anticipation.update(seen)
        switched_on = {name: weight for name, weight in self._importances.items() if weight > 0}
        active = self._executive.select(switched_on, seen.stamp_s)
        actions, others_q = self._act(active)
        stakes: dict[str, Stakes] = {}
        for name, weight in active.items():
            plain = self._behaviours[name].stakes(others_q.get(name))
            plain = self._anticipation.weigh(plain, name, self._recipes[name].settings)
            stakes[name] = plain if weight == 1 else WeightedStakes(plain, weight)

        look = Look(seen.pan_rad, seen.tilt_rad, "", "every behaviour is switched off")
        if stakes:
            model = HeadModel(seen.stamp_s, seen.pan_rad, seen.tilt_rad, lens, head)
            look = self._arbiter.choose(stakes, model)
        pan_rad, tilt_rad = head.clamp(float(look.pan_rad), float(look.tilt_rad))
        self._gaze = Gaze(
            stamp_s=seen.stamp_s,
            pan_rad=pan_rad,
            tilt_rad=tilt_rad,
            winner=look.winner,
            reason=look.reason,
            bids={name: bid(stakes[name]) if name in stakes else 0.0 for name in switched_on},
            actions=actions,
            tracks=[track for behaviour in self._tracking for track in behaviour.tracks()],
            requests=self._answering[0].statuses() if self._answering else {},
            searches=self._searches(seen),
            step=self._executive.step,
            recognised_step=self._anticipation.recognised_step,
        )
        return self._gaze

    def _searches(self, seen: Observation) -> dict[str, SearchStatus]:
        statuses = {ask.id: SearchStatus(ask.label, SearchState.REFUSED) for ask in seen.searches}
        for behaviour in self._finding:
            statuses.update(behaviour.searches())
        return statuses

    def _add_look_at(self) -> None:
        name = "look_at" + "-requests" * ("look_at" in self._recipes)
        self._recipes[name] = BEHAVIOURS.configure(Choice(type="look_at"))
        self._behaviours[name] = look_at = self._recipes[name].build(self.context)
        self._answering = [look_at] if isinstance(look_at, Answers) else []
        self._importances[name] = 1.0

    def _set_importances(self, changes: Mapping[str, float]) -> None:
        check_importances(changes, self._importances)
        self._importances.update(changes)

    def _act(self, active: Mapping[str, float]) -> tuple[dict[str, Action], dict[str, Array]]:
        """Give each actuator the action with the best sum of values; also return `others_q`."""
        teams: dict[str, dict[str, Acts]] = {}
        for name, behaviour in self._acting.items():
            if name in active:
                teams.setdefault(behaviour.actuator, {})[name] = behaviour
        actions, others_q = {}, {}
        for actuator, team in teams.items():
            now_q = [_times(active[name], each.expected_q()) for name, each in team.items()]
            best = int(_total(now_q).argmax())
            actions[actuator] = next(iter(team.values())).actions[best]
            next_q = {name: _times(active[name], each.foresee(best)) for name, each in team.items()}
            total_q = _total(list(next_q.values()))
            for name, own_q in next_q.items():
                others_q[name] = _times(1 / active[name], total_q - own_q)
        return actions, others_q


def check_importances(changes: Mapping[str, float], names: Collection[str]) -> None:
    """Raise `InputError` unless each is the importance of one of the named behaviours."""
    for name, importance in changes.items():
        if name not in names:
            raise InputError(f"Unknown behaviour '{name}'. {suggest(name, names)}")
        if not 0 <= importance <= MAX_IMPORTANCE:
            raise InputError(
                f"The importance of {name} is {importance}; give 0 to {MAX_IMPORTANCE:g}."
            )


def _times(weight: float, values: Array) -> Array:
    return values if weight == 1 else weight * values  # numpy's overhead is much of a step


def _total(values: list[Array]) -> Array:
    return sum(values[1:], values[0])


def configure_arbiter(scenario: Scenario, behaviours: Collection[str]) -> Configured[Arbiter]:
    """Check the arbiter's settings, and that any behaviours which they name exist."""
    recipe = ARBITERS.configure(scenario.arbiter, "arbiter")
    field, names = getattr(recipe.settings, "behaviours_named", ("", ()))
    for name in names:
        if name not in behaviours:
            raise InputError(
                locate(scenario.arbiter.file, "arbiter", field)
                + f"unknown behaviour '{name}'. {suggest(name, behaviours)}"
            )
    return recipe


def configure_behaviours(scenario: Scenario) -> dict[str, Configured[Behaviour]]:
    """Check each behaviour's settings, and key it by a name that no other has."""
    recipes: dict[str, Configured[Behaviour]] = {}
    for index, choice in enumerate(scenario.behaviours):
        recipe = BEHAVIOURS.configure(choice, f"behaviours.{index}")
        if misfit := recipe.settings.misfit(scenario.camera, scenario.head):
            raise InputError(locate(choice.file, "behaviours", index, misfit[0]) + misfit[1])
        name = recipe.settings.name or getattr(recipe.settings, "label", "") or choice.type
        if name in recipes and recipe.settings.name:
            raise InputError(
                locate(choice.file, "behaviours", index, "name")
                + f"another behaviour is called '{name}'; rename one."
            )
        recipes[f"{name}-{index}" if name in recipes else name] = recipe
    return recipes
