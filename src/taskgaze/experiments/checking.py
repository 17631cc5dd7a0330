"""Checking a file's settings, and trying its behaviours and arbiter against their protocols."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import isfinite
from pathlib import Path
from traceback import extract_tb

import numpy as np

from taskgaze.arbiters import ARBITERS, HeadModel, Look
from taskgaze.arrays import Array
from taskgaze.behaviours import Acts, Behaviour, GaussianStakes, Stakes
from taskgaze.controller import configure_arbiter, configure_behaviours
from taskgaze.errors import TaskgazeError
from taskgaze.executive import load_tasks
from taskgaze.geometry.view import View
from taskgaze.heads import DRIVERS
from taskgaze.records import Detection, Observation
from taskgaze.robot import Context
from taskgaze.routines.perception import configure_routines
from taskgaze.scenario import Scenario, Stream, load_scenario
from taskgaze.worlds import WORLDS

_AHEAD_S = np.array([0.0, 0.5, 30.0])
_GAPS_S = (0.03, 0.1, 0.001, 0.3, 0.03, 5.0, 0.1)
_FRAMES = 40


class PlugInError(TaskgazeError):
    """A behaviour or an arbiter breaks its protocol."""


def check_settings(scenario: Scenario) -> list[str]:
    """Check the settings of every plug-in that a scenario names; return its behaviours' names."""
    names = list(recipes := configure_behaviours(scenario))
    configure_arbiter(scenario, names)
    if scenario.executive:
        load_tasks(scenario.executive.tasks, recipes)
    if scenario.task_model:
        scenario.task_model.build()
    configure_routines(scenario.camera)
    DRIVERS.configure(scenario.head.driver, "head.driver")
    if scenario.world:
        WORLDS.configure(scenario.world, "world")
    return names


def check_plug_ins(scenario: Scenario | str | Path) -> None:
    """Play awkward frames to a file's behaviours and arbiter; raise `PlugInError` at a fault.

    The frames are uneven, and by turns unexamined, empty, and full of the file's labels.
    """
    loaded = scenario if isinstance(scenario, Scenario) else load_scenario(scenario)
    for (who, first), (_, second) in zip(_play(loaded), _play(loaded), strict=True):
        with _blaming(who):
            _require(
                np.array_equal(first, second),
                "the same frames and seed gave two results; draw only from context.rng",
            )


def _play(scenario: Scenario) -> Iterator[tuple[str, Array]]:
    """Yield who answered each frame, and the answer as numbers."""
    context, judge = scenario.context(0, Stream.AGENT), f"arbiter '{scenario.arbiter.type}'"
    behaviours = {}
    for name, recipe in configure_behaviours(scenario).items():
        with _blaming(f"behaviour '{name}'"):
            behaviours[name] = recipe.build(context)
    with _blaming(judge):
        arbiter = ARBITERS.configure(scenario.arbiter, "arbiter").build(context)
    lens = context.camera.lens
    idle = GaussianStakes(lens, [], np.empty((0, 2)), np.empty(0), lambda unseen_s: unseen_s)
    for seen in _frames(context):
        view, stakes = View(lens, seen.pan_rad, seen.tilt_rad, context.head.height_m), {}
        for name, behaviour in behaviours.items():
            with _blaming(who := f"behaviour '{name}'"):
                behaviour.update(seen, view)
                stakes[name] = _stakes_of(behaviour)
                loss = _check_stakes(stakes[name])
                _check_stakes(stakes[name].after_look(np.zeros(2), 0.5))
            yield who, loss
        head = HeadModel(seen.stamp_s, seen.pan_rad, seen.tilt_rad, lens, context.head)
        offered = dict.fromkeys(stakes, idle) if seen.detections is None else stakes
        with _blaming(judge):
            look = arbiter.choose(offered, head)
            _require(isinstance(look, Look), "choose should return a Look")
            _require(isfinite(look.pan_rad + look.tilt_rad), "its look is not finite")
            _require(look.winner in stakes, f"its winner, '{look.winner}', is not a behaviour")
            _require(bool(look.reason), "its look has no reason")
        yield judge, np.array([look.pan_rad, look.tilt_rad])


def _frames(context: Context) -> Iterator[Observation]:
    rng, stamp_s = np.random.default_rng(0), 1000.0
    size_px = context.camera.width_px, context.camera.height_px
    for frame in range(_FRAMES):
        stamp_s += _GAPS_S[frame % len(_GAPS_S)]
        pan_rad, tilt_rad = (rng.uniform(*limits) for limits in context.head.limits_rad)
        labels = [*context.labels, "something else"] * (frame % 4 - 1)
        found = [
            Detection(label=label, u_px=u_px, v_px=v_px)
            for label, (u_px, v_px) in zip(
                labels, rng.random((len(labels), 2)) * size_px, strict=True
            )
        ]
        yield Observation(
            stamp_s=stamp_s,
            pan_rad=pan_rad,
            tilt_rad=tilt_rad,
            detections=found if frame % 4 else None,
        )


def _stakes_of(behaviour: Behaviour) -> Stakes:
    if not isinstance(behaviour, Acts):
        return behaviour.stakes(None)
    return behaviour.stakes(np.zeros_like(behaviour.foresee(int(behaviour.expected_q().argmax()))))


def _check_stakes(stakes: Stakes) -> Array:
    things, loss = len(stakes.names), stakes.loss_per_s(_AHEAD_S)
    for method, result, shape, low, high in (
        ("aims_rad", stakes.aims_rad(0.5), (things, 2), -7.0, 7.0),
        ("loss_per_s", loss, (len(_AHEAD_S), things), -1e-9, 1e18),
        ("p_seen", stakes.p_seen(np.zeros((5, 2)), 0.5), (5, things), 0.0, 1 + 1e-9),
    ):
        _require(np.shape(result) == shape, f"{method} has shape {np.shape(result)}, not {shape}")
        _require(
            bool(np.all((result >= low) & (result <= high))),
            f"{method} holds a value that is NaN or outside {round(low):g} to {high:.0g}",
        )
    return loss


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise PlugInError(problem)


@contextmanager
def _blaming(who: str) -> Iterator[None]:
    try:
        yield
    except PlugInError as error:
        raise PlugInError(f"The {who}: {error}.") from error
    except TaskgazeError:
        raise
    except Exception as error:
        place = extract_tb(error.__traceback__)[-1]
        raise PlugInError(
            f"The {who} raised {error!r} at {place.filename}, line {place.lineno}."
        ) from error
