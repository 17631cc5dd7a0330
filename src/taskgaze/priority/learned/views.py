"""Mirrored and cropped views of a photograph, from which a readout learns other framings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from taskgaze.arrays import Array, Image


@dataclass(frozen=True)
class Framing:
    """A window on an image, in coordinates from 0 to 1, perhaps seen in a mirror."""

    left: float = 0.0
    top: float = 0.0
    width: float = 1.0
    height: float = 1.0
    mirrored: bool = False

    def image(self, rgb: Image) -> Image:
        """Return what the window shows."""
        rows, columns = rgb.shape[:2]
        top, left = int(self.top * rows), int(self.left * columns)
        window = rgb[top:, left:][: round(self.height * rows), : round(self.width * columns)]
        return np.ascontiguousarray(window[:, ::-1] if self.mirrored else window)

    def places(self, places: Array) -> Array:
        """Turn (n, 2) places in the image into places in the window."""
        inside = (places - (self.left, self.top)) / (self.width, self.height)
        return inside * (-1, 1) + (1, 0) if self.mirrored else inside


WHOLE = Framing()


def framings(shape: tuple[int, ...], rng: np.random.Generator) -> Iterator[Framing]:
    """Yield the whole image, its mirror image, a closer view, and a view turned on its side."""
    yield WHOLE
    yield Framing(mirrored=True)
    zoom = rng.uniform(0.55, 0.85)
    turned = (shape[0] / shape[1]) ** 2
    for width, height in ((zoom, zoom), (min(max(turned, 0.5), 1), min(max(1 / turned, 0.5), 1))):
        left, top = rng.uniform(0, 1 - width), rng.uniform(0, 1 - height)
        yield Framing(left, top, width, height, bool(rng.integers(2)))
