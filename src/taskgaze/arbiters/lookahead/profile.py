"""The stakes as the sweeping policy sees them, and the choice of tilt. Training uses the same code.

Angles are measured in views and times in crossings of the head's reach, so one policy serves any
lens and speed. Left and right are mirrored so that the last move was always forwards.
"""

from math import exp, log, pi, sqrt

import numpy as np

from taskgaze.arrays import Array
from taskgaze.geometry.reach import Reach
from taskgaze.jit import compiled

HORIZONS = np.array([0.0, 0.3, 0.8, 2.0])  # in crossings
AIM_HORIZON = 0.5
SPEEDS = np.array([-1.0, -0.4, 0.0, 0.4, 1.0])  # the actions, as shares of the top speed
DECISIONS_A_CROSSING = 36  # at the most

# The entries of a rig, which is constant, and of a motion, which is where the commands have led.
PAN_LOW, PAN_HIGH, TILT_LOW, TILT_HIGH, HALF_ACROSS, HALF_UP, TOP_SPEED, CROSSING_S = range(8)
PAN, TILT, TILT_GOAL, DIRECTION, SPEED_SHARE, LAG, PERIOD_S = range(7)

_IN_VIEW = np.array([0.0, 0.6, 1.0])  # in half-views
_BEYOND = np.array([0.04, 0.1, 0.2, 0.35, 0.55, 0.9])  # in crossings, from the edge of the view
_MIDDLE = len(_IN_VIEW) + len(_BEYOND) - 1
_BINS = 2 * _MIDDLE + 1
_OFF_TILT = len(HORIZONS)  # the channel for what turning alone would not bring into view
_PROFILE = (_OFF_TILT + 1) * _BINS
FEATURES = _PROFILE + 7
_TILT_BINS, _TILT_STEPS = 48, 20
_TILT_LOYALTY = 1.08


def rig_of(reach: Reach, speed_rad_s: float) -> Array:
    """Pack a head and its lens."""
    (pan_low, pan_high), tilt_limits = reach.limits_rad
    half_fovs = reach.lens.hfov_rad / 2, reach.lens.vfov_rad / 2
    crossing_s = (min(pan_high - pan_low, 2 * pi) + half_fovs[0]) / speed_rad_s
    return np.array([pan_low, pan_high, *tilt_limits, *half_fovs, speed_rad_s, crossing_s])


@compiled
def _bin(offset_rad: float, knots_rad: Array) -> tuple[int, int, float]:
    """Return the two bins on either side of an offset, and the outer one's share."""
    size, knot = abs(offset_rad), 1
    while knot < _MIDDLE and size > knots_rad[knot]:
        knot += 1
    outer = min((size - knots_rad[knot - 1]) / (knots_rad[knot] - knots_rad[knot - 1]), 1.0)
    side = 1 if offset_rad > 0 else -1
    return _MIDDLE + side * (knot - 1), _MIDDLE + side * knot, outer


@compiled
def describe(
    aims_rad: Array, later_rad: Array, loss: Array, rig: Array, motion: Array, features: Array
) -> float:
    """Fill in the features, given things' aims now and later and their (horizons, n) loss.

    Return the loss at the last horizon, by which the features are divided.
    """
    half_rad, span_rad = rig[HALF_ACROSS], rig[TOP_SPEED] * rig[CROSSING_S]
    knots_rad = np.concatenate((half_rad * _IN_VIEW, half_rad + span_rad * _BEYOND))
    pan_rad, direction = motion[PAN], motion[DIRECTION]
    features[:] = 0.0
    total = 1e-12
    for thing in range(len(aims_rad)):
        now_rad = aims_rad[thing, 0]
        if not rig[PAN_LOW] - half_rad < now_rad < rig[PAN_HIGH] + half_rad:
            continue
        total += max(loss[-1, thing], loss[0, thing])
        inner, outer, share = _bin(direction * (now_rad - pan_rad), knots_rad)
        if abs(aims_rad[thing, 1] - motion[TILT]) > 0.85 * rig[HALF_UP]:
            features[_OFF_TILT * _BINS + inner] += (1 - share) * loss[1, thing]
            features[_OFF_TILT * _BINS + outer] += share * loss[1, thing]
        for horizon in range(_OFF_TILT):
            if horizon == 2 and later_rad[thing, 0] != now_rad:
                inner, outer, share = _bin(direction * (later_rad[thing, 0] - pan_rad), knots_rad)
            features[horizon * _BINS + inner] += (1 - share) * loss[horizon, thing]
            features[horizon * _BINS + outer] += share * loss[horizon, thing]
    for feature in range(_PROFILE):
        features[feature] = 3 * sqrt(min(max(features[feature] / total, 0.0), 1.0))
    left, right = (rig[PAN_HIGH] - pan_rad) / span_rad, (pan_rad - rig[PAN_LOW]) / span_rad
    features[_PROFILE] = 2 * sqrt(min(max(left if direction > 0 else right, 0.0), 1.0)) - 1
    features[_PROFILE + 1] = 2 * sqrt(min(max(right if direction > 0 else left, 0.0), 1.0)) - 1
    features[_PROFILE + 2] = motion[SPEED_SHARE]
    features[_PROFILE + 3] = min(max(direction * motion[LAG] / half_rad, -2.0), 2.0)
    features[_PROFILE + 4] = min(max(log(8 * half_rad / span_rad), -1.5), 1.5)
    features[_PROFILE + 5] = min(max(log(18 * motion[PERIOD_S] / rig[CROSSING_S]), -1.0), 1.5)
    features[_PROFILE + 6] = min(abs(motion[TILT_GOAL] - motion[TILT]) / rig[HALF_UP], 2.0)
    return total


@compiled
def take(action: int, motion: Array) -> None:
    """Set the direction and the speed that an action stands for."""
    if SPEEDS[action] < 0:
        motion[DIRECTION] = -motion[DIRECTION]
    motion[SPEED_SHARE] = abs(SPEEDS[action])


@compiled
def best_tilt(aims_rad: Array, loss: Array, rig: Array, motion: Array) -> float:
    """Return the tilt that takes in the most of what is in view or about to be."""
    low_rad, high_rad, half_rad = rig[TILT_LOW], rig[TILT_HIGH], rig[HALF_UP]
    if low_rad == high_rad:
        return float(low_rad)
    bin_rad = (high_rad - low_rad + 2 * half_rad) / _TILT_BINS
    at_stake = np.zeros(_TILT_BINS)
    for thing in range(len(aims_rad)):
        ahead = motion[DIRECTION] * (aims_rad[thing, 0] - motion[PAN]) / rig[HALF_ACROSS]
        beyond = max(ahead - 1, 0.0) / (0.3 + motion[SPEED_SHARE])
        behind = 4 * max(0.5 * motion[SPEED_SHARE] - 1 - ahead, 0.0)
        row = int((aims_rad[thing, 1] - low_rad + half_rad) / bin_rad + 1) - 1
        if 0 <= row < _TILT_BINS and beyond + behind < 6:
            at_stake[row] += exp(-beyond - behind) * (loss[0, thing] + 0.3 * loss[1, thing])
    best_rad, best = motion[TILT_GOAL], 0.0
    for step in range(-1, _TILT_STEPS + 1):
        tilt_rad = best_rad if step < 0 else low_rad + (high_rad - low_rad) * step / _TILT_STEPS
        gain = 0.0
        for row in range(_TILT_BINS):
            off = abs(low_rad + (row + 0.5) * bin_rad - half_rad - tilt_rad) / half_rad
            gain += at_stake[row] * min(max(4 - 4 * off, 0.0), 1 - 0.15 * off**2 * (off < 1))
        gain /= 1 + 2 * abs(tilt_rad - motion[TILT]) / (rig[TOP_SPEED] * rig[CROSSING_S])
        if gain > best:
            best_rad, best = tilt_rad, gain * (_TILT_LOYALTY if step < 0 else 1.0)
    return float(best_rad)
