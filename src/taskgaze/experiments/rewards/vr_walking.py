"""The walks of Zhang, Zhang, Tong, Cui, Rothkopf, Ballard and Hayhoe (2018), read in place."""

import re
import tarfile
from collections.abc import Iterator
from lzma import LZMAError
from pathlib import Path

import numpy as np

from taskgaze.errors import InputError
from taskgaze.experiments.rewards.trail import Trail, Trial, in_strides
from taskgaze.worlds.walk.street import Places

TASKS = ("follow", "follow, avoid", "follow, collect", "follow, avoid, collect")
_NAME = re.compile(r"(\d+)_\d+_([1-4])\.data")
_MAX_BYTES = 200_000_000


def read_vr_walking(archive: Path) -> list[Trial]:
    """Read `trials.tar.xz`, or the folder that holds it."""
    file = archive / "trials.tar.xz" if archive.is_dir() else archive
    try:
        trials = sorted(_trials(file), key=lambda each: (TASKS.index(each.task), each.person))
    except (tarfile.TarError, LZMAError, EOFError):
        raise InputError(f"{file}: is not a whole tar archive; give trials.tar.xz.") from None
    if not trials:
        raise InputError(f"{file}: holds no files named PERSON_TRIAL_TASK.data.")
    return trials


def _trials(file: Path) -> Iterator[Trial]:
    with tarfile.open(file) as members:
        for member in members:
            if member.offset_data + member.size > _MAX_BYTES:
                raise InputError(f"{file}: unpacks to over the limit of {_MAX_BYTES // 10**6} MB.")
            name = _NAME.fullmatch(Path(member.name).name)
            if name and member.isfile() and (stream := members.extractfile(member)):
                try:
                    trail = _trail(stream.read().decode())
                except (ValueError, IndexError):
                    raise InputError(
                        f"{file}: {member.name}: each line should be "
                        "step#x,z,heading#targets#obstacles#path#end, in metres."
                    ) from None
                yield Trial(name[1], TASKS[int(name[2]) - 1], trail)


def _trail(text: str) -> Trail:
    # The heading in the file is the head's, so the body's is taken from its movement.
    rows = [line.split("#") for line in text.split()]
    track = _places(";".join(row[1] for row in rows))
    targets, obstacles, path = map(_places, rows[0][2:5])
    return Trail(*in_strides(track), targets, obstacles, path)


def _places(text: str) -> Places:
    pairs = [each.split(",")[:2] for each in text.split(";") if each]
    return np.asarray_chkfinite([complex(float(x), float(z)) for x, z in pairs], complex)
