"""Scripted scenes for the watching behaviours, in degrees."""

import numpy as np

from benchmarks.arena import Arena, Kind, Robot
from taskgaze import GazeController

EXPLORE = {"type": "explore"}


def revisit(pan_deg, every_s, tilt_deg=0):
    place = {"pan_deg": pan_deg, "tilt_deg": tilt_deg, "every_s": every_s}
    return {"type": "revisit", "name": f"place {pan_deg}", **place}


def robot(count=None, arbiter="lookahead", seed=0, **arena):
    """One that tracks the label `person`."""
    return Robot(Arena([Kind(count or 1, counted=count is not None)], **arena), arbiter, seed)


def at(*pans_deg, tilt_deg=0.0):
    """The labels and directions of people at those pans."""
    return ["person"] * len(pans_deg), np.radians([(p, tilt_deg) for p in pans_deg]).reshape(-1, 2)


def play(robot, seconds, scene, pan_deg=None):
    """Return (time, head's pan in degrees, gaze) for each frame; `pan_deg` overrules the head."""
    frames = []
    for _ in range(round(seconds * robot.arena.rate_hz)):
        time_s = robot.time_s
        if pan_deg:
            robot.pose_rad = (np.radians(pan_deg(time_s)), 0.0)
        frames.append((time_s, np.degrees(robot.pose_rad[0]), robot.step(*scene(time_s))))
    return frames


def pans_deg(gaze):
    return [np.degrees(track.pan_rad) for track in gaze.tracks]


def controller(*behaviours, **arena):
    return GazeController(Arena([], others=behaviours, **arena).scenario())
