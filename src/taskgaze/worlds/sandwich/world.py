"""An avatar at a table, with one narrow eye for two hands."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import ceil, exp, sqrt

import numpy as np
from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.behaviours.kitchen.rules import TICK_S, Feel, KitchenRules
from taskgaze.errors import InputError
from taskgaze.geometry.view import View
from taskgaze.records import Gaze, Measurement, Observation, TaskEvidence
from taskgaze.robot import Context
from taskgaze.routines import Frame
from taskgaze.routines.kitchen.fixated import FOVEA_RAD, recognise
from taskgaze.routines.kitchen.places import FULLNESS, sighting
from taskgaze.routines.kitchen.things import TABLE_M, THINGS
from taskgaze.settings import locate
from taskgaze.tasks.graph import PAUSE, load_task
from taskgaze.tasks.learning import Moment
from taskgaze.tasks.net import OTHER
from taskgaze.worlds.protocols import Chart, Command, Mode, Step
from taskgaze.worlds.sandwich.charts import steps_chart
from taskgaze.worlds.sandwich.hands import KinematicHand
from taskgaze.worlds.sandwich.kitchen import LIDS, SLICES, Kitchen
from taskgaze.worlds.sandwich.outside import OutsideCamera
from taskgaze.worlds.sandwich.scenery import Scenery, above
from taskgaze.worlds.stage import Stage

SANDWICH_REWARD, DRINK_REWARD = 100.0, 20.0  # and each second costs 1
_SWAY_MEMORY_S, _START_TILT_RAD, _BACKDROP = 10.0, -0.8, "#c8d4ec"
_PART_OF = LIDS | dict.fromkeys(SLICES, "bread")


class SandwichSettings(KitchenRules):
    """The `world` section."""

    limit_s: float = Field(180.0, ge=TICK_S, le=3600, description="The episode ends by then.")


class Sandwich:
    """Shows the eye's image and the hands' touch, and plays the observer for the task model.

    Attributes:
        moments: Each frame's evidence, with the truth behind it.
    """

    Settings = SandwichSettings
    period_s = TICK_S

    def __init__(self, settings: SandwichSettings, context: Context, mode: Mode) -> None:
        if context.head.height_m < TABLE_M + 0.3:
            where = locate(context.file, "head", "height_m")
            raise InputError(f"{where}too low to see over the table; give {TABLE_M + 0.3} or more.")
        self._context, self._mode, self._task = context, mode, load_task("sandwich")
        self.max_steps = ceil(settings.limit_s / TICK_S)
        self.kitchen = Kitchen(settings.tolerance_m, context.rng)
        self.hands = KinematicHand("left"), KinematicHand("right")
        self.moments: list[Moment] = []
        self._stage = Stage()
        self._scenery = Scenery(self._stage, self.kitchen)
        self._sway, self._sway_step_m = 0j, settings.sway_m * sqrt(TICK_S)
        self._head_rad = context.head.clamp(0.0, _START_TILT_RAD)
        self._gazes: list[Gaze] = []
        self._misses, self._earned = 0, 0.0

    @property
    def done(self) -> bool:
        is_over = bool(self._gazes) and not self._gazes[-1].step
        return is_over or len(self._gazes) >= self.max_steps

    def sense(self) -> Frame | Observation:
        self._scenery.arrange(self.hands)
        rgb = self._stage.render(self._eye, (self._sway.real, self._sway.imag), _BACKDROP)
        stamp_s, (pan_rad, tilt_rad) = round(len(self._gazes) * TICK_S, 9), self._head_rad
        evidence = TaskEvidence(
            stamp_s=stamp_s,
            gaze_object=recognise(rgb, self._eye.lens, self._task.objects, OTHER),
            reaching=any(hand.is_reaching for hand in self.hands),
            hand_is_quick=any(hand.is_quick for hand in self.hands),
        )
        self.moments[len(self._gazes) :] = [self._moment(evidence)]
        joints = {f"{hand.side}_feel": float(hand.feel) for hand in self.hands}
        if not self._mode.reveals_truth:
            return Frame(rgb, stamp_s, pan_rad, tilt_rad, joints=joints, task_evidence=evidence)
        return Observation(
            stamp_s=stamp_s,
            pan_rad=pan_rad,
            tilt_rad=tilt_rad,
            measurements=self._exact(),
            joints=joints,
            task_evidence=evidence,
            all_round=True,
        )

    def advance(self, command: Command) -> float:
        self._gazes.append(command.gaze)
        self._head_rad = command.pan_rad, command.tilt_rad
        shock = self._sway_step_m * complex(*self._context.rng.standard_normal(2).tolist())
        self._sway = exp(-TICK_S / _SWAY_MEMORY_S) * self._sway + shock
        for hand in self.hands:
            hand.move(command.gaze.actions.get(f"{hand.side}_hand"), self._sway, self.kitchen)
            self._misses += hand.feel == Feel.MISSED
        before, kitchen = self._earned, self.kitchen
        self._earned = SANDWICH_REWARD * kitchen.sandwich_is_made
        self._earned += DRINK_REWARD * kitchen.drink_is_poured
        return self._earned - before - TICK_S

    def totals(self) -> Mapping[str, float]:
        right = [true == said for true, said in zip(*self._steps(), strict=True) if true != PAUSE]
        return {
            "completed": self.kitchen.sandwich_is_made,
            "step_accuracy": sum(right) / max(len(right), 1),
            "drink_poured": self.kitchen.drink_is_poured,
            "cup_level": self.kitchen.level,
            "time_s": round(len(self._gazes) * TICK_S, 9),
            "misses": self._misses,
        }

    def film(self) -> Sequence[Image]:
        gaze, wrists_m = self._gazes[-1], self._scenery.wrists_m
        return [self._outside.picture(self._eye, self._sway, wrists_m, gaze)]

    def charts(self, steps: Sequence[Step]) -> Sequence[Chart]:
        return [steps_chart(*self._steps())]

    def close(self) -> None:
        self._stage.close()

    @property
    def _eye(self) -> View:
        return View(self._context.camera.lens, *self._head_rad, self._context.head.height_m)

    @cached_property
    def _outside(self) -> OutsideCamera:
        return OutsideCamera(self._stage)

    def _steps(self) -> tuple[list[str], list[str]]:
        """Return the true step of each frame that was answered, and the recognised one."""
        true = [moment.step for moment in self.moments[: len(self._gazes)]]
        return true, [gaze.recognised_step for gaze in self._gazes]

    def _moment(self, evidence: TaskEvidence) -> Moment:
        step = self._gazes[-1].step if self._gazes else PAUSE
        held = self.kitchen.held.get("left") or self.kitchen.held.get("right", "")
        hand_object = "lid" if held in LIDS else _PART_OF.get(held, held)
        return Moment(
            evidence,
            step if step in self._task.steps else PAUSE,
            self._fixated(),
            hand_object if hand_object in ("lid", "bread", "knife") else OTHER,
        )

    def _fixated(self) -> str:
        """Return the task's object that truly lies nearest to the line of sight, if near enough."""
        eye, nearest = self._eye, (1.5 * FOVEA_RAD, OTHER)
        for name, place in self.kitchen.places.items():
            if (whole := _PART_OF.get(name, name)) in self._task.objects:
                ray = above(place - self._sway, THINGS[whole].height_m / 2 - eye.height_m)
                off_rad = np.arccos(min(ray @ eye.axes[0] / sqrt(ray @ ray), 1.0))
                nearest = min(nearest, (off_rad, whole))
        return nearest[1]

    def _exact(self) -> dict[str, list[Measurement]]:
        places = {name: [sighting(self.kitchen.places[name] - self._sway, 1e-4)] for name in THINGS}
        return places | {FULLNESS: [Measurement((self.kitchen.level / 0.9,), ((1e-8,),))]}
