"""The people: each one's whole visit is drawn beforehand, so every arbiter meets the same ones."""

from dataclasses import dataclass
from math import inf, radians, sqrt

import numpy as np

from taskgaze.arrays import Array
from taskgaze.behaviours.watching.track import TrackObjects
from taskgaze.worlds.watch.cast import Cast

WALL_M = 6.0
CHEST_M = 1.25  # the height of the point that is tracked
_NEAREST_M, _FURTHEST_M = 2.5, 5.5
_WALK_S, _PAUSE_S, _TURN_S = 4.0, 1.5, 0.4
_PACE_SD = 0.35  # from one walk to the next, as a share of the mean
_RADIAL_SHARE = 0.5  # of the speed across the view


@dataclass(frozen=True)
class Person:
    """One visit, as (k, 3) knots of time, bearing and distance with straight lines between."""

    kind: TrackObjects.Settings
    knots: Array

    def places(self, times_s: Array) -> Array:
        """Return the (t, 2) bearings and distances, or NaN while they are out of the room."""
        when_s, *columns = self.knots.T
        # Averaging over a moment rounds the corners, since nobody stops dead.
        moments_s = times_s[:, None] + np.linspace(-_TURN_S / 2, _TURN_S / 2, 5)
        places = np.stack([np.interp(moments_s, when_s, c).mean(axis=1) for c in columns], axis=1)
        places[(times_s < when_s[0]) | (times_s > when_s[-1])] = np.nan
        return places


def gather(
    cast: Cast, people: int, stay_s: float, duration_s: float, rng: np.random.Generator
) -> list[Person]:
    """Draw everyone. Those of a known count stay; the rest come and go, `people` on average."""
    crowd = []
    for kind in cast.kinds:
        visits = [(0.0, inf)] * (kind.count or 0)
        if kind.count is None:
            arrivals_s = rng.uniform(0, duration_s, rng.poisson(people * duration_s / stay_s))
            starts_s = [0.0] * people + sorted(arrivals_s)
            visits = [(start_s, start_s + rng.exponential(stay_s)) for start_s in starts_s]
        crowd += [_visit(kind, cast, *visit, duration_s, rng) for visit in visits]
    return crowd


def _visit(
    kind: TrackObjects.Settings,
    cast: Cast,
    time_s: float,
    leaves_s: float,
    duration_s: float,
    rng: np.random.Generator,
) -> Person:
    # Walking is quicker than the stated speed, so that pauses bring its mean square back down.
    pace_rad_s = radians(kind.speed_deg_s) * sqrt((1 + _PAUSE_S / _WALK_S) / (1 + _PACE_SD**2))
    bearing_rad, range_m = cast.door_rad, WALL_M - 0.3
    if time_s == 0:
        bearing_rad, range_m = rng.uniform(*cast.bearings_rad), rng.uniform(_NEAREST_M, _FURTHEST_M)
    knots = [(time_s, bearing_rad, range_m)]
    while time_s < min(leaves_s, duration_s + 1):
        speed_rad_s = pace_rad_s * abs(rng.normal(1, _PACE_SD))
        walk_s, side = rng.uniform(0.25, 1.75) * _WALK_S, int(rng.choice([-1, 1]))
        room_rad = cast.bearings_rad[int(side > 0)] - bearing_rad
        if side * room_rad < speed_rad_s * walk_s / 2:
            side = 1 if bearing_rad < np.mean(cast.bearings_rad) else -1
        goal_rad = float(np.clip(bearing_rad + side * speed_rad_s * walk_s, *cast.bearings_rad))
        time_s += abs(goal_rad - bearing_rad) / speed_rad_s if speed_rad_s else walk_s
        range_m *= 1 + _RADIAL_SHARE * abs(goal_rad - bearing_rad) * rng.uniform(-1, 1)
        bearing_rad, range_m = goal_rad, min(max(range_m, _NEAREST_M), _FURTHEST_M)
        knots.append((time_s, bearing_rad, range_m))
        time_s += rng.exponential(_PAUSE_S)
        knots.append((time_s, bearing_rad, range_m))
    if time_s <= duration_s + 1:
        way_rad = np.hypot(cast.door_rad - bearing_rad, 1 - range_m / WALL_M)
        knots.append((time_s + way_rad / max(pace_rad_s, 1e-6), cast.door_rad, WALL_M - 0.3))
    return Person(kind, np.array(knots))


def directions_rad(places: Array, eye_m: float) -> Array:
    """Turn (…, 2) bearings and distances into the pans and tilts of people's chests."""
    return np.stack([places[..., 0], np.arctan2(CHEST_M - eye_m, places[..., 1])], axis=-1)
