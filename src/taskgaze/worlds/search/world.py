"""The episode: from the request to the answer, with a detector that misses and imagines things."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from math import ceil, pi, radians
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.behaviours.watching.frames import directions_key
from taskgaze.errors import InputError
from taskgaze.geometry.angles import to_rays
from taskgaze.geometry.reach import Reach
from taskgaze.geometry.view import View, view_between
from taskgaze.records import (
    Detection,
    Gaze,
    Measurement,
    Observation,
    SearchRequest,
    SearchState,
    SearchStatus,
)
from taskgaze.robot import Context
from taskgaze.routines import Frame
from taskgaze.settings import Settings
from taskgaze.worlds.protocols import Chart, Command, Mode, Step
from taskgaze.worlds.search.room import furnish, put_down
from taskgaze.worlds.watch.score import in_image

if TYPE_CHECKING:
    from taskgaze.worlds.search.eye import Eye
    from taskgaze.worlds.search.pictures import Panorama

WRONG_ANSWER_S = 60.0  # what a wrong answer, or none, costs
_RIGHT_WITHIN_RAD = radians(5.0)
_NEW_MOVE_RAD = radians(5.0)  # a goal this far from the last is another move
_PLACINGS = 100
_EXACT = ((0.0, 0.0), (0.0, 0.0))


class SearchWorldSettings(Settings):
    """The `world` section."""

    target: str | None = Field(None, description="By default the first label of the file.")
    present_share: float = Field(1.0, ge=0, le=1, description="Of the rooms; the rest lack it.")
    asks_after_s: float = Field(0.0, ge=0, le=600, description="Until then the robot is left be.")
    patience_s: float = Field(60.0, gt=0, le=600, description="How long it has to answer.")
    missed_share: float = Field(0.1, ge=0, le=1, description="Of the detections that are due.")
    false_alarms_per_s: float = Field(0.05, ge=0, le=10, description="For the target.")
    noise_px: float = Field(2.0, ge=0, le=1000, description="A detection's error, if not rendered.")


class SearchWorld:
    """Holds one thing for each of the file's labels. Only a shown episode is rendered.

    The reward is minus the seconds until the answer, and minus `WRONG_ANSWER_S` if it is wrong.
    """

    Settings = SearchWorldSettings

    def __init__(self, settings: SearchWorldSettings, context: Context, mode: Mode) -> None:
        self._settings, self._context, self._mode = settings, context, mode
        self._label = label = settings.target or next(iter(context.labels), "")
        if label not in context.labels:
            raise InputError(
                "world.target: name one of the file's labels, as in {type: search, label: bottle}."
            )
        self.period_s = 1 / context.camera.rate_hz
        self._asked_at = ceil(round(settings.asks_after_s / self.period_s, 6))
        self.max_steps = self._asked_at + ceil(round(settings.patience_s / self.period_s, 6))
        self._furnish(context)
        self._views = [self._view(*context.head.clamp(0.0, 0.0))]
        self._gazes: list[Gaze] = []
        self._answer: SearchStatus | None = None
        self._seen_before = False
        self._eye: Eye | None = None
        if mode.shown and not mode.reveals_truth:
            from taskgaze.worlds.search import eye
            from taskgaze.worlds.watch.eye import MAX_LABELS

            if len(context.labels) <= MAX_LABELS:
                self._eye = eye.Eye(self._furniture, self._things, context)

    def _furnish(self, context: Context) -> None:
        rng, reach = context.rng, Reach(context.camera.lens, context.head.limits_rad)
        (right_rad, left_rad), eye_m = context.head.limits_rad[0], context.head.height_m
        half_rad = min((left_rad - right_rad) / 2 + 0.3 * reach.lens.hfov_rad, pi)
        self._furniture = furnish((reach.middle_rad - half_rad, reach.middle_rad + half_rad), rng)
        self._things = []
        for label in context.labels:
            tries = (put_down(label, self._furniture, rng) for _ in range(_PLACINGS))
            visible = next((each for each in tries if reach.covers(each.aim_rad(eye_m), 0.8)), None)
            if visible and (label != self._label or rng.random() < self._settings.present_share):
                self._things.append(visible)
        self._aims_rad = np.reshape([each.aim_rad(eye_m) for each in self._things], (-1, 2))
        self._is_target = np.array([each.label == self._label for each in self._things], bool)

    def _view(self, pan_rad: float, tilt_rad: float) -> View:
        return View(self._context.camera.lens, pan_rad, tilt_rad, self._context.head.height_m)

    @property
    def done(self) -> bool:
        return self._answer is not None or len(self._gazes) >= self.max_steps

    def sense(self) -> Frame | Observation:
        step, rng = len(self._gazes), self._context.rng
        stamp_s = max(step * self.period_s - self._context.camera.delay_s, 0.0)
        view = view_between(self._views, stamp_s / self.period_s)
        asked = [SearchRequest(id=self._label, label=self._label)] * (step >= self._asked_at)
        seen = partial(Observation, stamp_s=stamp_s, pan_rad=view.pan_rad, tilt_rad=view.tilt_rad)
        if self._mode.reveals_truth:
            truth = {
                directions_key(thing.label): [Measurement(aim_rad.tolist(), _EXACT)]
                for thing, aim_rad in zip(self._things, self._aims_rad, strict=True)
            }
            return seen(detections=[], measurements=truth, all_round=True, searches=asked)
        rgb, found = self._eye.look(view) if self._eye else (None, self._detect(view))
        # The draws do not depend on the view, so every arbiter meets the same misses and errors.
        missed = {
            label: rng.random() < self._settings.missed_share for label in self._context.labels
        }
        kept = [each for each in found if not missed[each.label]]
        self._seen_before |= not asked and any(each.label == self._label for each in kept)
        u_px, v_px = (2 * rng.random(2) * view.lens.centre_px).tolist()
        if rng.random() < self._settings.false_alarms_per_s * self.period_s:
            kept.append(Detection(label=self._label, u_px=u_px, v_px=v_px))
        if rgb is None:
            return seen(detections=kept, searches=asked)
        return Frame(rgb, stamp_s, view.pan_rad, view.tilt_rad, detections=kept, searches=asked)

    def _detect(self, view: View) -> list[Detection]:
        pixels_px = view.pixels_of_aims(self._aims_rad)
        shown = np.flatnonzero(in_image(view, pixels_px))
        pixels_px += self._context.rng.normal(0, self._settings.noise_px, pixels_px.shape)
        return [
            Detection(label=self._things[index].label, u_px=u_px, v_px=v_px)
            for index, (u_px, v_px) in zip(shown, pixels_px[shown].tolist(), strict=True)
        ]

    def advance(self, command: Command) -> float:
        is_asked = len(self._gazes) >= self._asked_at
        self._gazes.append(command.gaze)
        self._views.append(self._view(command.pan_rad, command.tilt_rad))
        if not is_asked:
            return 0.0
        status = command.gaze.searches.get(self._label)
        if status and status.state is SearchState.REFUSED:
            raise InputError("behaviours: the search world needs one of type search; add it.")
        if status and status.state is not SearchState.SEARCHING:
            self._answer = status
        return -self.period_s - WRONG_ANSWER_S * (self.done and not self._is_right())

    def _is_right(self) -> bool:
        if self._answer is None or self._answer.state is SearchState.NOT_FOUND:
            return self._answer is not None and not self._is_target.any()
        said = to_rays(np.array([self._answer.pan_rad, self._answer.tilt_rad]))
        closeness = to_rays(self._aims_rad[self._is_target]) @ said
        return bool((closeness > np.cos(_RIGHT_WITHIN_RAD)).any())

    def totals(self) -> Mapping[str, float]:
        start, waited = (
            self._views[min(self._asked_at, len(self._gazes))],
            self._gazes[self._asked_at :],
        )
        goal_rad, moves = np.array([start.pan_rad, start.tilt_rad]), 0
        for gaze in waited[: -1 if self._answer else None]:
            if np.abs(goal_rad - (gaze.pan_rad, gaze.tilt_rad)).max() > _NEW_MOVE_RAD:
                goal_rad, moves = np.array([gaze.pan_rad, gaze.tilt_rad]), moves + 1
        state = self._answer.state if self._answer else None
        return {
            "answered_s": len(waited) * self.period_s,
            "correct": float(self._is_right()),
            "present": float(self._is_target.any()),
            "found": float(state is SearchState.FOUND),
            "said_not_found": float(state is SearchState.NOT_FOUND),
            "seen_before": float(self._seen_before),
            "moves": moves,
        }

    @cached_property
    def _panorama(self) -> "Panorama":
        from taskgaze.worlds.search.pictures import Panorama

        return Panorama(self._furniture, self._things)

    def film(self) -> Sequence[Image]:
        status = self._gazes[-1].searches.get(self._label) if self._gazes else None
        return [self._panorama.draw(self._views[-1], status)]

    def charts(self, steps: Sequence[Step]) -> Sequence[Chart]:
        from taskgaze.worlds.search.pictures import draw_path

        return [
            Chart(
                f"Where the head looked for the {self._label}",
                "Each dot is a frame, grey before the request. Stars are the things in the room.",
                partial(draw_path, self._things, self._views, self._asked_at, self._answer),
            )
        ]

    def close(self) -> None:
        if self._eye:
            self._eye.close()
