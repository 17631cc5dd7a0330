"""Many rooms at once, compiled, with the product's own beliefs and the policy's own features.

It leaves out what does not bear on where to look: pixels, association and the bank of models.
A late camera is simulated as late commands, which is the same thing in the frames' own time.
"""

from math import exp, sqrt, tan
from typing import Any

import numpy as np

from taskgaze.arbiters.lookahead import profile
from taskgaze.arrays import Array
from taskgaze.behaviours.watching.explore import waiting_s
from taskgaze.behaviours.watching.track import WORTH_A_SEARCH
from taskgaze.beliefs import cloud, coverage, target, wander
from taskgaze.beliefs.flock import Records
from taskgaze.beliefs.target import Indices
from taskgaze.beliefs.tracker import EXAMINED_SHARE
from taskgaze.beliefs.window import miss_chance, shows, window
from taskgaze.jit import compiled

MAX_TARGETS, MAX_CELLS, SAMPLES, MAX_DELAY_STEPS = 16, 4096, 24, 6
BELIEF = target.target_dtype(1, SAMPLES)
_BODY: list[Any] = [
    ("place", float, (2, 2)),  # position and velocity, on each axis
    ("bounds", float, (2, 2)),
    ("models", float, (2, 1, 3)),
    *((name, float) for name in ("importance", "tolerance_rad", "pauses", "paused")),
]
BODY = np.dtype(_BODY, align=True)
_ROOM: list[Any] = [
    ("rig", float, (8,)),
    ("motion", float, (7,)),
    ("field", float, (4,)),
    ("commands", float, (MAX_DELAY_STEPS + 2, 2)),  # the newest first
    ("cells_rad", float, (MAX_CELLS, 2)),
    ("prior", float, (MAX_CELLS,)),
    ("unseen_s", float, (MAX_CELLS,)),
    *((name, float) for name in ("delay_steps", "detects", "explore_per_s", "usual_loss")),
    *((name, np.int64) for name in ("targets", "cells")),
]
ROOM = np.dtype(_ROOM, align=True)
_MAX_THINGS = MAX_CELLS + cloud.PARTS * MAX_TARGETS
_JERK_COST = 0.006  # for each change of speed, in crossings of the usual loss; it ends dithering
_EASED_ABOVE = 3.0  # times the usual loss, so that the first search does not drown out the rest
_PAUSE_S, _WALK_S = 2.0, 4.0

Room = Any
Body = Any

_waiting_s = compiled(waiting_s)


@compiled
def _move_body(body: Body, dt_s: float, rng: np.random.Generator) -> None:
    restarts = False
    if body["pauses"] and rng.random() < dt_s / (_PAUSE_S if body["paused"] else _WALK_S):
        body["paused"], restarts = 1 - body["paused"], True
    for axis in range(2):
        place, model, (low, high) = (
            body["place"][axis],
            body["models"][axis, 0],
            body["bounds"][axis],
        )
        if restarts:
            place[1] = (1 - body["paused"]) * 1.2 * model[wander.SPEED] * rng.standard_normal()
        elif not body["pauses"]:
            lasts = exp(-dt_s / model[wander.MEMORY])
            shock = model[wander.SPEED] * sqrt(1 - lasts**2) * rng.standard_normal()
            place[1] = lasts * place[1] + shock
        place[0] += place[1] * dt_s
        if not low <= place[0] <= high:
            place[0], place[1] = min(max(place[0], low), high), -place[1]


@compiled
def _move_head(room: Room, action: int) -> tuple[float, float]:
    """Give the command, and return the pose of the next frame."""
    rig, motion, commands = room["rig"], room["motion"], room["commands"]
    profile.take(action, motion)
    step_rad = rig[profile.TOP_SPEED] * motion[profile.PERIOD_S]
    pan_rad = (
        motion[profile.PAN] + motion[profile.DIRECTION] * motion[profile.SPEED_SHARE] * step_rad
    )
    motion[profile.PAN] = min(max(pan_rad, rig[profile.PAN_LOW]), rig[profile.PAN_HIGH])
    to_tilt_rad = motion[profile.TILT_GOAL] - motion[profile.TILT]
    motion[profile.TILT] += min(max(to_tilt_rad, -step_rad), step_rad)
    for age in range(len(commands) - 1, 0, -1):
        commands[age, 0], commands[age, 1] = commands[age - 1, 0], commands[age - 1, 1]
    commands[0, 0], commands[0, 1] = motion[profile.PAN], motion[profile.TILT]
    whole, part = int(room["delay_steps"]), room["delay_steps"] % 1
    pan_rad = (1 - part) * commands[whole, 0] + part * commands[whole + 1, 0]
    motion[profile.LAG] = motion[profile.PAN] - pan_rad
    return pan_rad, (1 - part) * commands[whole, 1] + part * commands[whole + 1, 1]


@compiled
def _see(
    room: Room,
    bodies: Records,
    beliefs: Records,
    pose_rad: tuple[float, float],
    noise: Array,
    rng: np.random.Generator,
) -> None:
    rig, dt_s, cells = room["rig"], room["motion"][profile.PERIOD_S], room["cells"]
    across, up = tan(rig[profile.HALF_ACROSS]), tan(rig[profile.HALF_UP])
    shown = window(pose_rad[0], pose_rad[1], EXAMINED_SHARE * across, EXAMINED_SHARE * up)
    inner = window(pose_rad[0], pose_rad[1], coverage.SEEN_SHARE * across, coverage.SEEN_SHARE * up)
    missing = miss_chance(dt_s)
    hiding = coverage.sweep(
        room["cells_rad"], room["prior"][:cells], room["unseen_s"], inner, dt_s, missing
    )
    best, evidence, found_rad = np.zeros(2, np.int64), np.zeros((2, 1)), np.zeros(4)
    for index in range(room["targets"]):
        body, belief = bodies[index], beliefs[index]
        _move_body(body, dt_s, rng)
        place, models = body["place"], body["models"]
        if shows(shown, place[0, 0], place[1, 0]) and rng.random() < room["detects"]:
            for axis in range(2):
                error_rad = models[axis, 0, wander.NOISE] * rng.standard_normal()
                found_rad[axis] = place[axis, 0] + error_rad
            if belief["hits"] == 0 or belief["astray"] > 0.9:
                target.start(belief, models, found_rad)
                belief["near"] = 1.0
            else:
                target.sighted(belief, models, best, found_rad, dt_s, evidence)
        elif belief["hits"] > 0:
            pick = int(rng.random() * (len(noise) - 1))
            target.coast(belief, models, best, dt_s, noise[pick : pick + 2])
            target.not_seen(belief, shown, room["field"], missing, hiding, dt_s, 0.0)


@compiled
def _stakes(
    room: Room, bodies: Records, beliefs: Records, aims_rad: Array, later_rad: Array, loss: Array
) -> tuple[int, float]:
    """Fill in the things at stake; return how many there are, and the loss a second now."""
    rig, things, astray, lost = room["rig"], 0, 0.0, 0.0
    horizons_s = profile.HORIZONS * rig[profile.CROSSING_S]
    best, parts = np.zeros(2, np.int64), np.empty((cloud.PARTS, cloud.PART_COLUMNS))
    for index in range(room["targets"]):
        body, belief = bodies[index], beliefs[index]
        astray, lost = astray + belief["astray"], lost + body["importance"] * belief["astray"]
        if belief["hits"] == 0:
            continue
        fovs_rad = 2 * rig[profile.HALF_ACROSS], 2 * rig[profile.HALF_UP]
        count = target.places(belief, best, fovs_rad[0], fovs_rad[1], parts)
        for horizon, ahead_s in enumerate(horizons_s):
            unseen_s = belief["unseen_s"] + ahead_s
            off = target.p_off(belief, body["models"], best, unseen_s, body["tolerance_rad"])
            off *= body["importance"] * belief["near"]
            for part in range(count):
                loss[horizon, things + part] = off * parts[part, cloud.PART_MASS]
        carry_s = wander.spread(
            body["models"][0, 0], profile.AIM_HORIZON * rig[profile.CROSSING_S]
        )[0]
        for part in range(count):
            aims_rad[things, 0] = parts[part, cloud.PART_MEAN]
            aims_rad[things, 1] = parts[part, cloud.PART_MEAN + 1]
            later_rad[things, 0] = aims_rad[things, 0] + carry_s * parts[part, cloud.PART_VELOCITY]
            things += 1
    if astray <= WORTH_A_SEARCH and room["explore_per_s"] == 0:
        return things, loss[0, :things].sum() + lost
    things = _add_cells(room, lost, horizons_s, things, aims_rad, later_rad, loss)
    return things, loss[0, :things].sum()


@compiled
def _add_cells(
    room: Room,
    lost: float,
    horizons_s: Array,
    things: int,
    aims_rad: Array,
    later_rad: Array,
    loss: Array,
) -> int:
    prior, unseen_s, stale_s = room["prior"], room["unseen_s"], 1e-9
    for cell in range(room["cells"]):
        stale_s += prior[cell] * unseen_s[cell]
    for cell in range(room["cells"]):
        aims_rad[things, 0] = later_rad[things, 0] = room["cells_rad"][cell, 0]
        aims_rad[things, 1] = room["cells_rad"][cell, 1]
        hidden = lost * unseen_s[cell] / stale_s
        for horizon in range(len(horizons_s)):
            then_s = min(unseen_s[cell] + horizons_s[horizon], coverage.STALE_S)
            loss[horizon, things] = prior[cell] * (
                hidden + room["explore_per_s"] * _waiting_s(then_s)
            )
        things += 1
    return things


@compiled
def step(
    rooms: Records,
    bodies: Records,
    beliefs: Records,
    actions: Indices,
    noise: Array,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """Take one action in each room. Return its next features, and what the step cost.

    The last feature is for the critic alone: the scale by which the others were divided.
    """
    features, costs = np.empty((len(rooms), profile.FEATURES + 1)), np.empty(len(rooms))
    aims_rad, later_rad = np.empty((_MAX_THINGS, 2)), np.empty((_MAX_THINGS, 2))
    loss = np.empty((len(profile.HORIZONS), _MAX_THINGS))
    for index in range(len(rooms)):
        room = rooms[index]
        rig, motion = room["rig"], room["motion"]
        jerk = abs(profile.SPEEDS[actions[index]] - motion[profile.SPEED_SHARE])
        _see(room, bodies[index], beliefs[index], _move_head(room, actions[index]), noise, rng)
        things, now = _stakes(room, bodies[index], beliefs[index], aims_rad, later_rad, loss)
        motion[profile.TILT_GOAL] = profile.best_tilt(aims_rad[:things], loss, rig, motion)
        scale = profile.describe(aims_rad[:things], later_rad, loss, rig, motion, features[index])
        features[index, -1] = np.log(scale / room["usual_loss"] + 0.1) - 1
        crossings = motion[profile.PERIOD_S] / rig[profile.CROSSING_S]
        eased = _EASED_ABOVE * np.log1p(now / room["usual_loss"] / _EASED_ABOVE)
        costs[index] = crossings * eased + _JERK_COST * jerk
    return features, costs
