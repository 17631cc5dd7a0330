"""The walks of Zhang, Zhang, Tong, Cui, Rothkopf, Ballard and Hayhoe (2018), read in place."""

import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from lzma import LZMAError
from pathlib import Path

import numpy as np

from taskgaze.errors import InputError
from taskgaze.experiments.rewards.trail import Trail, in_strides
from taskgaze.worlds.walk.street import Places

TASKS = {1: "follow the path", 2: "and avoid", 3: "and collect", 4: "and do both"}
PATH_WIDTH_M = 0.6  # only a line was drawn
_NAME = re.compile(r"(\d+)_(\d+)_([1-4])\.data")
_MAX_BYTES = 200_000_000


@dataclass(frozen=True)
class Trial:
    """One person's walk under one of the `TASKS`."""

    person: int
    number: int
    task: int
    trail: Trail


def read_trials(archive: Path, path_width_m: float = PATH_WIDTH_M) -> list[Trial]:
    """Read `trials.tar.xz`, or the folder that holds it."""
    file = archive / "trials.tar.xz" if archive.is_dir() else archive
    try:
        trials = sorted(_trials(file, path_width_m), key=lambda each: (each.person, each.number))
    except (tarfile.TarError, LZMAError, EOFError):
        raise InputError(f"{file}: is not a whole tar archive; give trials.tar.xz.") from None
    if not trials:
        raise InputError(f"{file}: holds no files named PERSON_TRIAL_TASK.data.")
    return trials


def _trials(file: Path, path_width_m: float) -> Iterator[Trial]:
    with tarfile.open(file) as members:
        for member in members:
            if member.offset_data + member.size > _MAX_BYTES:
                raise InputError(f"{file}: unpacks to over the limit of {_MAX_BYTES // 10**6} MB.")
            name = _NAME.fullmatch(Path(member.name).name)
            if name and member.isfile() and (stream := members.extractfile(member)):
                try:
                    trail = _trail(stream.read().decode(), path_width_m)
                except (ValueError, IndexError):
                    raise InputError(
                        f"{file}: {member.name}: each line should be "
                        "step#x,z,heading#targets#obstacles#path#end, in metres."
                    ) from None
                yield Trial(int(name[1]), int(name[2]), int(name[3]), trail)


def _trail(text: str, path_width_m: float) -> Trail:
    # The heading in the file is the head's, so the body's is taken from its movement.
    rows = [line.split("#") for line in text.split()]
    track = _places(";".join(row[1] for row in rows))
    targets, obstacles, path = map(_places, rows[0][2:5])
    return Trail(*in_strides(track), targets, obstacles, path, path_width_m)


def _places(text: str) -> Places:
    pairs = [each.split(",")[:2] for each in text.split(";") if each]
    return np.asarray_chkfinite([complex(float(x), float(z)) for x, z in pairs], complex)
