"""Early visual features that several maps share: intensity, colour and orientation."""

from math import pi, sqrt
from typing import cast

import cv2
import numpy as np

from taskgaze.priority.grids import Map
from taskgaze.priority.pyramids import Pyramid, pyramid

ORIENTATIONS_DEG = (0, 45, 90, 135)  # of the edges, anticlockwise from horizontal

_TAPS = np.arange(-3, 4)
_ENVELOPE = cv2.getGaussianKernel(len(_TAPS), 1.5).ravel()
_STRAIGHT = _ENVELOPE * np.exp(0.5j * pi * _TAPS)  # a wavelength of four cells
_SLANTED = _ENVELOPE * np.exp(0.5j * pi / sqrt(2) * _TAPS)
_FLAT, _COS, _SIN, _SLANT_COS, _SLANT_SIN = (
    np.array(kernel, np.float32)
    for kernel in (_ENVELOPE, _STRAIGHT.real, _STRAIGHT.imag, _SLANTED.real, _SLANTED.imag)
)
_KERNELS = (  # across and down, for the even and the odd filter of each orientation
    *((_FLAT, _COS), (_FLAT, _SIN), (_SLANT_COS, _SLANT_COS), (_SLANT_SIN, _SLANT_COS)),
    *((_COS, _FLAT), (_SIN, _FLAT), (-_SLANT_SIN, _SLANT_SIN), (_SLANT_COS, _SLANT_SIN)),
)


def intensity(planes: Map) -> Map:
    """Return the mean of the red, green and blue planes."""
    return cast(Map, (planes[0] + planes[1] + planes[2]) * np.float32(1 / 3))


def broad_colours(planes: Map) -> Map:
    """Return broadly tuned red, green, blue and yellow, as in Itti, Koch and Niebur (1998).

    Hue is freed from brightness, and counts as absent below a tenth of the greatest intensity.
    """
    light = intensity(planes)
    threshold = max(float(light.max()) / 10, 1e-3)
    red, green, blue = planes * ((light > threshold) / np.maximum(light, threshold))
    colours = np.array(
        [
            red - (green + blue) / 2,
            green - (red + blue) / 2,
            blue - (red + green) / 2,
            np.minimum(red, green) - blue,
        ]
    )
    return cast(Map, np.maximum(colours, 0, out=colours))


def oriented_energy(light: Map) -> Map:
    """Return the (4, rows, columns) amplitudes of Gabor pairs at `ORIENTATIONS_DEG`."""
    detail = light - _filter(light, _FLAT, _FLAT)  # so that no filter answers to uniform light
    responses = np.empty((len(_KERNELS), *light.shape), np.float32)
    for response, (across, down) in zip(responses, _KERNELS, strict=True):
        _filter(detail, across, down, response)
    # Each diagonal pair is a sum and a difference of two products of separable kernels.
    rising, falling = responses[2:4], responses[6:]
    rising[:], falling[:] = rising + falling, rising - falling
    responses *= responses
    # cv2.magnitude is quicker, but its last bit depends on where the array lies in memory.
    return cast(Map, np.sqrt(responses[::2] + responses[1::2]))


def dominant_orientations(light: Map) -> Map:
    """Like `oriented_energy`, but an edge counts only where it beats the mean of all four."""
    energy = oriented_energy(light)
    return cast(Map, np.maximum(energy - energy.mean(axis=0), 0))


def early_features(planes: Map) -> Pyramid:
    """Return a pyramid of seven channels: intensity, red−green, blue−yellow and 4 orientations."""
    red, green, blue, yellow = broad_colours(planes)
    levels = pyramid(np.array([intensity(planes), red - green, blue - yellow]))
    return {n: np.concatenate([maps, oriented_energy(maps[0])]) for n, maps in levels.items()}


def _filter(image: Map, across: Map, down: Map, out: Map | None = None) -> Map:
    return cast(Map, cv2.sepFilter2D(image, -1, across, down, out, borderType=cv2.BORDER_REPLICATE))
