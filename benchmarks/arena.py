"""A second watching world, which shares no code with `watch` or with the training simulator.

It drives the controller as a user's own program would: through `step`, with pixels and stamps.
The robot file tells it neither the frame rate nor the delay.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from math import cos, exp, radians, sin, sqrt, tan
from typing import Any

import numpy as np

from taskgaze import Detection, Gaze, GazeController, Observation
from taskgaze.arrays import Array
from taskgaze.scenario import Scenario

WIDTH_PX, HEIGHT_PX = 640, 480


@dataclass(frozen=True)
class Kind:
    """Targets of one label. If `counted`, the file says how many there are."""

    number: int
    label: str = "person"
    importance: float = 1.0
    speed_deg_s: float = 10.0
    tolerance_deg: float = 8.0
    counted: bool = True


@dataclass(frozen=True)
class Arena:
    """A robot, and targets that wander within `pan_deg` and `spread_deg` of straight ahead.

    `motion` is "wander" (velocities fade over `memory_s`), "bounce" or "pause". `ids` is "none",
    "kept", or "renumbered" each time that a target comes into view.
    """

    kinds: Sequence[Kind]
    hfov_deg: float = 60.0
    head_deg_s: float = 120.0
    pan_deg: float = 120.0
    tilt_limits_deg: tuple[float, float] = (0.0, 0.0)
    spread_deg: float = 5.0
    rise_share: float = 0.0  # of a target's speed, in tilt
    rate_hz: float = 10.0
    delay_frames: int = 1
    motion: str = "wander"
    memory_s: float = 2.0
    ids: str = "renumbered"
    missed_share: float = 0.1
    noise_px: float = 2.0
    others: Sequence[dict[str, Any]] = field(default_factory=list)

    def scenario(self, arbiter: str = "lookahead") -> Scenario:
        """Return the robot file."""
        tracks = [
            {
                "type": "track",
                "label": kind.label,
                "importance": kind.importance,
                "speed_deg_s": kind.speed_deg_s,
                "tolerance_deg": kind.tolerance_deg,
                "count": kind.number if kind.counted else None,
            }
            for kind in self.kinds
        ]
        tree = {
            "camera": {"width_px": WIDTH_PX, "height_px": HEIGHT_PX, "hfov_deg": self.hfov_deg},
            "head": {
                "pan_limits_deg": [-self.pan_deg, self.pan_deg],
                "tilt_limits_deg": self.tilt_limits_deg,
                "max_speed_deg_s": self.head_deg_s,
            },
            "behaviours": [*tracks, *self.others],
            "arbiter": arbiter,
        }
        return Scenario.model_validate(tree)


def pixel(
    pose_rad: Sequence[float], aim_rad: Sequence[float], hfov_deg: float
) -> tuple[float, float] | None:
    """Return where a direction falls in the image, or None if it is outside."""
    pan, tilt, pitch = aim_rad[0] - pose_rad[0], aim_rad[1], pose_rad[1]
    depth = cos(pitch) * cos(tilt) * cos(pan) + sin(pitch) * sin(tilt)
    if depth <= 0:
        return None
    scale_px = WIDTH_PX / 2 / tan(radians(hfov_deg) / 2) / depth
    u_px = (WIDTH_PX - 1) / 2 - scale_px * cos(tilt) * sin(pan)
    up = cos(pitch) * sin(tilt) - sin(pitch) * cos(tilt) * cos(pan)
    v_px = (HEIGHT_PX - 1) / 2 - scale_px * up
    return (u_px, v_px) if 0 <= u_px < WIDTH_PX and 0 <= v_px < HEIGHT_PX else None


class Robot:
    """A controller on a head of limited speed, behind a late camera and a fallible detector."""

    def __init__(self, arena: Arena, arbiter: str = "lookahead", seed: int = 0) -> None:
        self.arena, self.controller = arena, GazeController(arena.scenario(arbiter), seed)
        self.pose_rad, self.time_s = (0.0, 0.0), 0.0
        self._rng = np.random.default_rng([seed, 1])
        self._goals = deque([self.pose_rad] * arena.delay_frames)
        self._ids: dict[int, str] = {}
        self._numbers = count()

    def observe(self, labels: Sequence[str], aims_rad: Array, **fields: Any) -> Observation:
        """Return what the camera reports of targets in those directions."""
        arena, detections = self.arena, []
        errors_px = self._rng.normal(0, arena.noise_px, (len(labels), 2)).tolist()
        missed = self._rng.random(len(labels)) < arena.missed_share
        for index, aim_rad in enumerate(aims_rad.tolist()):
            if (at_px := pixel(self.pose_rad, aim_rad, arena.hfov_deg)) is None:
                self._ids.pop(index, None)
            elif not missed[index]:
                fresh = self._ids.setdefault(index, str(next(self._numbers)))
                name = {"none": None, "kept": str(index), "renumbered": fresh}[arena.ids]
                u_px, v_px = at_px[0] + errors_px[index][0], at_px[1] + errors_px[index][1]
                detections.append(Detection(label=labels[index], id=name, u_px=u_px, v_px=v_px))
        fields["pan_rad"], fields["tilt_rad"] = self.pose_rad
        return Observation(stamp_s=self.time_s, detections=detections, **fields)

    def obey(self, gaze: Gaze) -> Gaze:
        """Move on one frame. In the frames' own time, a late camera makes the commands late."""
        self._goals.append((gaze.pan_rad, gaze.tilt_rad))
        step_rad = radians(self.arena.head_deg_s) / self.arena.rate_hz
        pan_rad, tilt_rad = (
            min(max(goal, now - step_rad), now + step_rad)
            for goal, now in zip(self._goals.popleft(), self.pose_rad, strict=True)
        )
        self.pose_rad, self.time_s = (pan_rad, tilt_rad), self.time_s + 1 / self.arena.rate_hz
        return gaze

    def step(self, labels: Sequence[str], aims_rad: Array, **fields: Any) -> Gaze:
        """See the targets, decide and move."""
        return self.obey(self.controller.step(self.observe(labels, aims_rad, **fields)))


def paths(arena: Arena, seed: int, seconds: float) -> tuple[list[Kind], Array]:
    """Return each target's kind, and the (frames, targets, 2) directions of them all."""
    rng, dt_s = np.random.default_rng([seed, 0]), 1 / arena.rate_hz
    kinds = [kind for kind in arena.kinds for _ in range(kind.number)]
    speeds = np.radians([[kind.speed_deg_s] for kind in kinds]) * (1.0, arena.rise_share)
    bounds = np.radians([arena.pan_deg, arena.spread_deg])
    place, pace = rng.uniform(-bounds, bounds, speeds.shape), rng.normal(size=speeds.shape)
    pace = np.sign(pace) if arena.motion == "bounce" else pace
    lasts, frames = exp(-dt_s / arena.memory_s), []
    for shock in rng.normal(size=(round(seconds / dt_s), *speeds.shape)):
        if arena.motion == "wander":
            pace = lasts * pace + sqrt(1 - lasts**2) * shock
        elif arena.motion == "pause":
            switch = rng.random((len(kinds), 1)) > lasts
            pace = np.where(switch, sqrt(2) * shock * (pace[:, :1] == 0), pace)
        place = place + speeds * pace * dt_s
        pace, place = np.where(abs(place) > bounds, -pace, pace), place.clip(-bounds, bounds)
        frames.append(place)
    return kinds, np.array(frames)


def miss_share(arena: Arena, arbiter: str, seed: int, seconds: float = 40.0) -> float:
    """Return the importance-weighted share of time with no belief within a target's tolerance."""
    kinds, frames = paths(arena, seed, seconds)
    labels, robot, missed = [kind.label for kind in kinds], Robot(arena, arbiter, seed), 0.0
    for aims_rad in frames:
        free = list(robot.step(labels, aims_rad).tracks)
        for kind, (pan_rad, tilt_rad) in zip(kinds, aims_rad.tolist(), strict=True):
            errors = [
                ((track.pan_rad - pan_rad) ** 2 + (track.tilt_rad - tilt_rad) ** 2, index)
                for index, track in enumerate(free)
                if track.label == kind.label
            ]
            if errors and min(errors)[0] <= radians(kind.tolerance_deg) ** 2:
                del free[min(errors)[1]]
            else:
                missed += kind.importance
    return missed / len(frames) / sum(kind.importance for kind in kinds)
