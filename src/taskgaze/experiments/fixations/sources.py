"""Opening whichever set of fixations a path holds."""

from dataclasses import replace
from pathlib import Path

from scipy.io.matlab import MatReadError

from taskgaze.errors import InputError, suggest
from taskgaze.experiments.fixations.public_sets import READERS
from taskgaze.experiments.fixations.stimuli import Stimulus
from taskgaze.experiments.fixations.tracker_csv import Layout, read_fixation_table


def read_stimuli(
    source: Path, layout: Layout | None = None, target: str | None = None
) -> list[Stimulus]:
    """Read a table or the folder of a public set, keeping the stimuli that have fixations.

    `target` picks one category from a set that names them, and names it for one that does not.
    """
    read = _public(source) if source.is_dir() else read_fixation_table(source, layout or Layout())
    if not (stimuli := [each for each in read if len(each.places)]):
        raise InputError(f"{source}: none of the images that have fixations is here.")
    if target is None:
        return stimuli
    if not (named := {each.text for each in stimuli if each.text}):
        return [replace(each, text=target, template=None) for each in stimuli]
    if target not in named:
        raise InputError(f"{source}: nobody looked for '{target}'. {suggest(target, named)}")
    return [each for each in stimuli if each.text == target]


def _public(folder: Path) -> list[Stimulus]:
    for marker, read in READERS.items():
        if found := next(folder.glob(marker), None):
            try:
                return read(folder)
            except InputError:
                raise
            except (KeyError, MatReadError, TypeError, ValueError) as error:
                raise InputError(f"{found}: not as its authors publish it ({error}).") from error
    raise InputError(
        f"{folder}: not the folder of OSIE, Interiors or COCO-Search18, which hold "
        f"{', '.join(READERS)}. For your own fixations, give the CSV file."
    )
