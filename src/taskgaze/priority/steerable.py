"""The bands of a steerable pyramid (Simoncelli and Freeman 1995), left at full resolution."""

from functools import lru_cache
from math import pi

import cv2
import numpy as np

from taskgaze.priority.grids import Map

_MARGIN = 16  # mirrored, so that opposite borders do not meet in the Fourier transform


def band_amplitudes(plane: Map, scales: int, orientations: int) -> Map:
    """Return the (scales × orientations, rows, columns) local amplitudes, finest scale first."""
    rows, columns = plane.shape
    padded = tuple(cv2.getOptimalDFTSize(side + 2 * _MARGIN) for side in (rows, columns))
    below, right = padded[0] - rows - _MARGIN, padded[1] - columns - _MARGIN
    mirrored = cv2.copyMakeBorder(plane, _MARGIN, below, _MARGIN, right, cv2.BORDER_REFLECT)
    spectrum = cv2.dft(mirrored, flags=cv2.DFT_COMPLEX_OUTPUT)
    amplitudes = np.empty((scales * orientations, rows, columns), np.float32)
    for index, band in enumerate(_bands(padded, scales, orientations)):
        response = cv2.idft(spectrum * band, flags=cv2.DFT_SCALE).view(np.complex64)
        amplitudes[index] = np.abs(response[_MARGIN:, _MARGIN:, 0][:rows, :columns])
    return amplitudes


@lru_cache(maxsize=4)
def _bands(shape: tuple[int, int], scales: int, orientations: int) -> Map:
    """Return octave-wide filters on half the plane, which answer with quadrature pairs."""
    down, across = np.fft.fftfreq(shape[0])[:, None], np.fft.fftfreq(shape[1])
    octave = -np.log2(np.maximum(np.hypot(down, across), 1e-9) / 0.25)
    angle = np.arctan2(down, across)
    rings = [np.cos(pi / 2 * np.minimum(np.abs(octave - scale), 1)) for scale in range(scales)]
    wedges = [
        np.maximum(np.cos(angle - pi * index / orientations), 0) ** (orientations - 1)
        for index in range(orientations)
    ]
    bands = np.array([ring * wedge for ring in rings for wedge in wedges], np.float32)
    bands[bands < 1e-6] = 0
    return bands[..., None].repeat(2, axis=-1)
