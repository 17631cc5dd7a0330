"""From a map's name and settings to the routine that fits it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from math import ceil
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from taskgaze.errors import InputError
from taskgaze.experiments.fixations.fitting.ehinger import fit_ehinger
from taskgaze.experiments.fixations.fitting.judd import MOST_IMAGES, fit_judd
from taskgaze.experiments.fixations.fitting.natural_statistics import fit_aim, fit_sun
from taskgaze.experiments.fixations.stimuli import Stimulus
from taskgaze.priority.fitted import save_fitted
from taskgaze.priority.loading import configure

Item = TypeVar("Item")
Progress = Callable[[str, int | None], AbstractContextManager[Callable[..., None]]]
Train = Callable[[Path, int, Progress], None]  # takes the file to write, and the seed

_ONLY_FOR_USE = {"weights", "exponents", "context_height"}


def trainer(
    model: str, settings: Mapping[str, Any], stimuli: Sequence[Stimulus]
) -> tuple[str, Train]:
    """Check what can be checked quickly; return the weights' file name, and what writes them."""
    checked = configure(model, settings).settings
    if unused := sorted(_ONLY_FOR_USE & set(settings)):
        raise InputError(f"--set {unused[0]}: plays no part in fitting; leave it out.")
    if model == "learned":
        return _learned(checked, stimuli)
    kind = "judd-objects" if model == "judd" and checked.objects else model
    if model == "judd":
        stimuli = stimuli[:: ceil(len(stimuli) / MOST_IMAGES)]

    def train(file: Path, seed: int, progress: Progress) -> None:
        rng = np.random.default_rng(seed)
        with progress("Fitting", len(stimuli)) as advance:
            if model == "ehinger":
                arrays = fit_ehinger(stimuli, rng, advance)
            elif model == "judd":
                arrays = fit_judd(_counted(stimuli, advance), checked.objects, rng)
            else:
                images = (each.image for each in _counted(stimuli, advance))
                arrays = {"aim": fit_aim, "sun": fit_sun}[model](images, rng)
        save_fitted(file, kind, arrays)

    return f"{kind}.npz", train


def _learned(settings: Any, stimuli: Sequence[Stimulus]) -> tuple[str, Train]:
    from taskgaze.experiments.fixations.fitting.learned import design_for, examples_of
    from taskgaze.priority.learned.design import FILE_NAMES
    from taskgaze.priority.learned.fitting import fit

    design = design_for(stimuli, settings.backbone, settings.centre_bias or 0.0)

    def train(file: Path, seed: int, progress: Progress) -> None:
        with progress("Reading images", len(stimuli)) as advance:
            views = examples_of(_counted(stimuli, advance), design, settings.detector, seed)
            examples = [view for each in views for view in each]
        with progress("Fitting", None) as advance:
            fit(design, examples, seed, advance).save(file)

    return FILE_NAMES[design.kind], train


def _counted(items: Iterable[Item], advance: Callable[[], None]) -> Iterator[Item]:
    for item in items:
        yield item
        advance()
