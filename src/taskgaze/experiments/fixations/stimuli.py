"""An image, what people were asked to do with it, and where each of them looked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from taskgaze.arrays import Array
from taskgaze.priority.grids import Shape, cell_centres
from taskgaze.priority.loading import make_target
from taskgaze.priority.protocols import Target
from taskgaze.threads import one_blas_thread

FOLDS = 5


@dataclass(frozen=True)
class Trial:
    """One observer's fixations on one image, in order, with the starting point first.

    Attributes:
        observer: Who looked.
        points_px: (n, 2) x and y, with pixel centres at integers. Some may be off the image.
        durations_s: (n,) NaN where they were not recorded.
        correct: Whether a search ended in the right answer, where that is known.
        most_saccades: How many the experiment allowed, if it set a limit.
    """

    observer: str
    points_px: Array
    durations_s: Array
    correct: bool | None = None
    most_saccades: int | None = None


@dataclass(frozen=True)
class Stimulus:
    """One image under one task.

    Attributes:
        image: Its file.
        shape: Its height and width as displayed.
        degree_px: The size of one degree of visual angle.
        trials: What the observers did.
        text: The target in words, in a search for a category.
        template: A picture of the target, in a search for one.
        target_box_px: The target's left, top, width and height.
        skip: How many fixations at the start of each trial the observer did not choose.
    """

    image: Path
    shape: Shape
    degree_px: float
    trials: Sequence[Trial]
    text: str | None = None
    template: Path | None = None
    target_box_px: tuple[float, float, float, float] | None = None
    skip: int = 1

    def target(self) -> Target:
        """Return what the observers were looking for."""
        return make_target(self.text, self.template)

    @cached_property
    def places_by_observer(self) -> list[Array]:
        """The (n, 2) chosen fixations on the image, from 0 to 1 across and down it."""
        grouped: dict[str, list[Array]] = {}
        for trial in self.trials:
            places = (trial.points_px[self.skip :] + 0.5) / self.shape[::-1]
            if (inside := ((places >= 0) & (places < 1)).all(axis=1)).any():
                grouped.setdefault(trial.observer, []).append(places[inside])
        return [np.concatenate(places) for places in grouped.values()]

    @cached_property
    def places(self) -> Array:
        """Likewise, of everyone together."""
        return np.concatenate([np.empty((0, 2)), *self.places_by_observer])

    @one_blas_thread()
    def fixation_map(self, places: Array, grid: Shape, sd_deg: float = 1.0) -> Array:
        """Return the density on `grid` of some places, each blurred by a Gaussian."""
        across, down = (
            np.exp(-0.5 * np.minimum(((cell_centres(cells) - where[:, None]) / sd) ** 2, 600))
            for cells, where, sd in zip(
                grid[::-1],
                places.T,
                sd_deg * self.degree_px / np.array(self.shape[::-1]),
                strict=True,
            )
        )
        density: Array = down.T @ across
        return density / float(density.sum())


def split(stimuli: Sequence[Stimulus], fold: int = 0) -> tuple[list[Stimulus], list[Stimulus]]:
    """Return those to fit on and those held out: every fifth image, in order of name.

    No weight that ships with taskgaze was fitted on fold 0 of the public sets.
    """
    held_out = set(sorted({each.image for each in stimuli})[FOLDS - 1 - fold :: FOLDS])
    return (
        [each for each in stimuli if each.image not in held_out],
        [each for each in stimuli if each.image in held_out],
    )
