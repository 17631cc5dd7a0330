"""The episode: a late camera on a slow head, and a detector that sometimes misses."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import ceil, degrees
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from taskgaze.arrays import Array, Image
from taskgaze.behaviours.watching.frames import directions_key
from taskgaze.errors import InputError
from taskgaze.geometry.view import View, view_between
from taskgaze.records import Detection, Gaze, Measurement, Observation
from taskgaze.robot import Context
from taskgaze.routines import Frame
from taskgaze.settings import Settings
from taskgaze.worlds.protocols import Chart, Command, Mode, Step
from taskgaze.worlds.watch.cast import Cast
from taskgaze.worlds.watch.crowd import directions_rad, gather
from taskgaze.worlds.watch.score import Score, in_image

if TYPE_CHECKING:
    from taskgaze.worlds.watch.eye import Eye

MAX_PERSON_FRAMES = 10_000_000
_FILM_HZ = 15
_EXACT = ((0.0, 0.0), (0.0, 0.0))


class WatchSettings(Settings):
    """The `world` section."""

    duration_s: float = Field(40.0, gt=0, le=3600, description="The length of an episode.")
    people: int = Field(
        5,
        ge=0,
        le=200,
        description="How many are in the room, on average, of a label with no count.",
    )
    stay_s: float = Field(40.0, ge=1, description="How long one stays before making for the door.")
    missed_share: float = Field(0.1, ge=0, le=1, description="Of the detections that are due.")
    noise_px: float = Field(2.0, ge=0, le=1000, description="A detection's error, if not rendered.")


class Watch:
    """Fills the room with whatever the robot file tracks. Only a shown episode is rendered.

    The reward is minus the importance of each person missed, and of each place overdue, a second.
    """

    Settings = WatchSettings
    offers_every_look = True

    def __init__(self, settings: WatchSettings, context: Context, mode: Mode) -> None:
        self._settings, self._context, self._mode = settings, context, mode
        self._all_round = mode.reveals_truth or mode.every_look
        self.period_s = 1 / context.camera.rate_hz
        self.max_steps = ceil(round(settings.duration_s / self.period_s, 6))
        self._cast = cast = Cast.of(context)
        each = settings.people * (1 + settings.duration_s / settings.stay_s)
        if self.max_steps * sum(kind.count or each for kind in cast.kinds) > MAX_PERSON_FRAMES:
            raise InputError(
                f"world: people times frames exceeds the limit of {MAX_PERSON_FRAMES:,}; "
                "lower duration_s or people."
            )
        self._crowd = gather(
            cast, settings.people, settings.stay_s, settings.duration_s, context.rng
        )
        times_s = self.period_s * np.arange(self.max_steps + 1, dtype=float)
        self._stamps_s = np.maximum(times_s - context.camera.delay_s, 0.0)
        self._places, self._captured = self._where(times_s), self._where(self._stamps_s)
        self._truth_rad = directions_rad(self._places, context.head.height_m)
        self._captured_rad = directions_rad(self._captured, context.head.height_m)
        self._score = Score(cast, self._crowd, self.period_s)
        self._views = [self._view(*context.head.clamp(0.0, 0.0))]
        self._gaze: Gaze | None = None
        self._entered_view = np.zeros(len(self._crowd), int)  # at which step; a detector's id
        self._eye: Eye | None = None
        if mode.shown and not self._all_round:
            from taskgaze.worlds.watch import eye

            if len(cast.kinds) <= eye.MAX_LABELS:
                self._eye = eye.Eye(cast, self._crowd, context)

    def _where(self, times_s: Array) -> Array:
        places = np.reshape([each.places(times_s) for each in self._crowd], (-1, len(times_s), 2))
        return places.swapaxes(0, 1)

    def _view(self, pan_rad: float, tilt_rad: float) -> View:
        return View(self._context.camera.lens, pan_rad, tilt_rad, self._context.head.height_m)

    @property
    def _step(self) -> int:
        return len(self._views) - 1

    @property
    def done(self) -> bool:
        return self._step >= self.max_steps

    def sense(self) -> Frame | Observation:
        step, rng = self._step, self._context.rng
        stamp_s = float(self._stamps_s[step])
        view = view_between(self._views, stamp_s / self.period_s)
        pan_rad, tilt_rad = view.pan_rad, view.tilt_rad
        seen = partial(Observation, stamp_s=stamp_s, pan_rad=pan_rad, tilt_rad=tilt_rad)
        if self._all_round:
            return seen(detections=[], measurements=self._everyone(), all_round=True)
        if self._eye is None:
            return seen(detections=self._detect(view))
        earlier = self._captured[max(step - 1, 0)]
        rgb, found = self._eye.look(view, self._captured[step], earlier, stamp_s)
        kept = [each for each in found if rng.random() >= self._settings.missed_share]
        return Frame(rgb, stamp_s, pan_rad, tilt_rad, detections=kept)

    def _everyone(self) -> dict[str, list[Measurement]]:
        found: dict[str, list[Measurement]] = {
            directions_key(k.label): [] for k in self._cast.kinds
        }
        aims_rad = self._captured_rad[self._step]
        if self._mode.every_look:
            sd_rad = self._settings.noise_px / self._context.camera.lens.focal_px
            aims_rad = self._context.rng.normal(aims_rad, sd_rad)
        for person, aim_rad in zip(self._crowd, aims_rad, strict=True):
            if not np.isnan(aim_rad[0]):
                found[directions_key(person.kind.label)].append(
                    Measurement(aim_rad.tolist(), _EXACT)
                )
        return found

    def _detect(self, view: View) -> list[Detection]:
        # The draws do not depend on the view, so every arbiter meets the same misses and errors.
        rng, count = self._context.rng, len(self._crowd)
        noticed = rng.random(count) >= self._settings.missed_share
        pixels_px = view.pixels_of_aims(self._captured_rad[self._step])
        shown = in_image(view, pixels_px)
        self._entered_view[~shown] = self._step
        pixels_px += rng.normal(0, self._settings.noise_px, (count, 2))
        return [
            Detection(
                label=self._crowd[index].kind.label,
                id=str(self._entered_view[index] * count + index),
                u_px=float(pixels_px[index, 0]),
                v_px=float(pixels_px[index, 1]),
            )
            for index in np.flatnonzero(shown & noticed)
        ]

    def advance(self, command: Command) -> float:
        self._gaze, truth_rad = command.gaze, self._truth_rad[self._step]
        self._views.append(self._view(command.pan_rad, command.tilt_rad))
        view = None if self._all_round else self._views[-1]
        return self._score.add(truth_rad, command.gaze.tracks, view)

    def totals(self) -> Mapping[str, float]:
        turned_rad = np.abs(np.diff([view.pan_rad for view in self._views])).sum()
        return {**self._score.totals(), "panned_deg": degrees(turned_rad)}

    def film(self) -> Sequence[Image]:
        from taskgaze.worlds.watch.pictures import plan

        step = self._step - 1
        if self._gaze is None or step % ceil(1 / self.period_s / _FILM_HZ):
            return []
        missed = self._score.missed[step]
        return [plan(self._cast, self._views[step], self._gaze, self._places[step], missed)]

    def charts(self, steps: Sequence[Step]) -> Sequence[Chart]:
        from taskgaze.worlds.watch.pictures import draw_bearings

        gazes, missed = [step.gaze for step in steps], np.array(self._score.missed)
        return [
            Chart(
                "Where the people were, and where the head looked",
                "The grey band is the view. Lines are people, and are red while no belief (the "
                "dots) is within the tolerance.",
                partial(draw_bearings, self.period_s, self._views, gazes, self._truth_rad, missed),
                over_time=True,
            )
        ]

    def close(self) -> None:
        if self._eye:
            self._eye.close()
