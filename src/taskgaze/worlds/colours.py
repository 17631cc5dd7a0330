"""One colour for each behaviour, the same in the video, the timeline and the map."""

from collections.abc import Iterable
from itertools import cycle

_LIKE_THEIR_OBJECTS = {"litter": "#a93fd0", "obstacles": "#1f6fe0", "pavement": "#e69500"}
_OTHERS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#b8a000", "#56b4e9", "#7f5539", "#666666")


def colours_for(names: Iterable[str]) -> dict[str, str]:
    """Return `#rrggbb` by name."""
    others = cycle(_OTHERS)
    return {name: _LIKE_THEIR_OBJECTS.get(name) or next(others) for name in dict.fromkeys(names)}


def to_rgb(colour: str) -> tuple[int, int, int]:
    """Turn `#rrggbb` into three bytes."""
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue
