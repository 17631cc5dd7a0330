"""Means with 95% confidence intervals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from taskgaze.errors import InputError


@dataclass(frozen=True)
class Estimate:
    """A figure and the half-width of its 95% interval."""

    mean: float
    margin: float

    @property
    def ci95(self) -> tuple[float, float]:
        """The interval's low and high ends."""
        return self.mean - self.margin, self.mean + self.margin

    def as_json(self) -> dict[str, object]:
        """Return the mean and the interval, as `--json` prints them."""
        return {"mean": self.mean, "ci95": self.ci95}

    def __format__(self, spec: str) -> str:
        return f"{self.mean:{spec}} ± {self.margin:{spec.lstrip('+')}}"


def mean_of(samples: ArrayLike) -> Estimate:
    """Estimate a mean, with Student's interval. Pass differences to get a paired interval."""
    values = np.asarray(samples, dtype=float)
    if len(values) < 2:
        raise InputError("An interval needs at least 2 samples.")
    standard_error = values.std(ddof=1) / np.sqrt(len(values))
    return Estimate(float(values.mean()), float(stdtrit(len(values) - 1, 0.975) * standard_error))


def ratio_of(numerators: ArrayLike, denominators: ArrayLike) -> Estimate:
    """Estimate the ratio of two paired means, with an interval by the delta method."""
    top, bottom = np.asarray(numerators, dtype=float), np.asarray(denominators, dtype=float)
    ratio = float(top.mean() / bottom.mean())
    return Estimate(ratio, mean_of((top - ratio * bottom) / bottom.mean()).margin)
