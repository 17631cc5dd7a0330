"""Finding the head's pose in `joint_states`, which may list other joints, in any order."""

from collections.abc import Sequence
from math import isfinite
from typing import Any

OWN_JOINTS = ("pan_joint", "tilt_joint")  # as in config/pan_tilt.urdf


class JointReader:
    """Follows two joints by name. One that the head lacks, given as None, stays where it starts."""

    def __init__(self, names: Sequence[str | None], start_rad: Sequence[float] = (0, 0)) -> None:
        self._names, self._positions_rad = names, list(start_rad)
        self.missing = {name for name in names if name}

    def read(self, message: Any) -> tuple[float, float] | None:
        """Return the two positions, unless the message has neither or one has never been seen."""
        given = {
            name: float(position)
            for name, position in zip(message.name, message.position, strict=False)
            if name in self._names and isfinite(position)  # a broadcaster sends NaN for unknown
        }
        self.missing -= given.keys()
        pan_rad, tilt_rad = self._positions_rad = [
            given.get(name or "", before)
            for name, before in zip(self._names, self._positions_rad, strict=True)
        ]
        return (pan_rad, tilt_rad) if given and not self.missing else None
