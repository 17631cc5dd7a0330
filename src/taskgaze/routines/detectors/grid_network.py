"""Running a detector that predicts one box for each cell of three grids, as YOLOX and YuNet do."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path

import cv2
import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.errors import InputError
from taskgaze.geometry.lens import Lens

STRIDES_PX = (8, 16, 32)


class GridNetwork:
    """An ONNX network on OpenCV's own runtime, fed BGR images padded to whole cells."""

    def __init__(
        self, file: Path, outputs: Sequence[Sequence[str]], lens: Lens, size_px: int, padding: int
    ) -> None:
        """Load the network.

        Args:
            file: The ONNX file.
            outputs: Groups of output names; a group covers the cells of all three grids, in order.
            lens: The camera, for the size of its images.
            size_px: The longer side of an image once it is scaled for the network.
            padding: The grey level that the network was trained to ignore.
        """
        if not file.is_file():
            raise InputError(f"camera.detector.model: there is no file {file}.")
        self._outputs = outputs
        self._scale = size_px / max(lens.width_px, lens.height_px)
        self._scaled_px = ceil(lens.width_px * self._scale), ceil(lens.height_px * self._scale)
        width, height = (ceil(side / STRIDES_PX[-1]) * STRIDES_PX[-1] for side in self._scaled_px)
        self._input = np.full((1, 3, height, width), padding, np.float32)
        self._cells = np.array(
            [
                (column, row, stride)
                for stride in STRIDES_PX
                for row, column in np.ndindex(height // stride, width // stride)
            ]
        )
        try:
            self._network = cv2.dnn.readNetFromONNX(str(file))
            self._forward()
        except (cv2.error, ValueError) as error:
            raise InputError(
                f"camera.detector.model: {file} is not an ONNX model of this detector's kind."
            ) from error

    def run(self, rgb: Image) -> list[Array]:
        """Return each group of outputs, with a row for each cell."""
        width, height = self._scaled_px
        scaled = cv2.resize(rgb, (width, height))
        self._input[0, :, :height, :width] = scaled.transpose(2, 0, 1)[::-1]
        return self._forward()

    def boxes_px(self, offsets: Array) -> Array:
        """Turn each cell's shift and log size, in cells, into a centre and size in the image."""
        in_cells = np.hstack([offsets[:, :2] + self._cells[:, :2], np.exp(offsets[:, 2:4])])
        return np.asarray(in_cells * self._cells[:, 2:] / self._scale)

    def _forward(self) -> list[Array]:
        self._network.setInput(self._input)
        results = iter(self._network.forward([name for group in self._outputs for name in group]))
        groups = [np.concatenate([next(results)[0] for _ in group]) for group in self._outputs]
        if any(len(group) != len(self._cells) for group in groups):
            raise ValueError("the outputs do not match the grids")
        return groups
