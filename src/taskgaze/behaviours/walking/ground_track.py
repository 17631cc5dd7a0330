"""Reporting a Gaussian on the ground as a direction from the head."""

from collections.abc import Sequence
from math import atan2, hypot

from taskgaze.records import Matrix, Measurement, Track


def ground_track(
    label: str, identity: str, mean_m: Sequence[float], covariance_m2: Matrix, drop_m: float
) -> Track:
    """Return the track of a point that lies `drop_m` below the eye, to first order."""
    (x, y), ((xx, xy), (_, yy)) = mean_m, covariance_m2
    range_m = hypot(x, y) + 1e-9
    c, s = x / range_m, y / range_m
    pan_per_m, tilt_per_m = 1 / range_m, drop_m / (range_m * range_m + drop_m * drop_m)
    pan_rad2 = (s * s * xx - 2 * c * s * xy + c * c * yy) * pan_per_m * pan_per_m
    tilt_rad2 = (c * c * xx + 2 * c * s * xy + s * s * yy) * tilt_per_m * tilt_per_m
    both_rad2 = (c * s * (yy - xx) + (c * c - s * s) * xy) * pan_per_m * tilt_per_m
    covariance_rad2 = (pan_rad2, both_rad2), (both_rad2, tilt_rad2)
    position_m = Measurement(mean_m, covariance_m2)
    return Track(label, identity, atan2(y, x), -atan2(drop_m, range_m), covariance_rad2, position_m)
