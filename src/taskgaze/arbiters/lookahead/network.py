"""A small fitted network: stored as npz, run in numpy."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from taskgaze.arrays import Array
from taskgaze.errors import InputError
from taskgaze.files import atomic
from taskgaze.npz import open_npz

FORMAT_VERSION = 1
MAX_FILE_BYTES = 4 * 2**20


@dataclass(frozen=True)
class Network:
    """Dense layers, each (outputs × inputs weights, biases), with a ReLU between them."""

    layers: Sequence[tuple[Array, Array]]

    def __call__(self, features: Array) -> Array:
        """Return the outputs for one vector of features."""
        for weights, biases in self.layers[:-1]:
            features = np.maximum(weights @ features + biases, 0.0)
        weights, biases = self.layers[-1]
        return weights @ features + biases

    def save(self, file: Path) -> None:
        """Write the file atomically, in single precision."""
        arrays = {"version": np.array(FORMAT_VERSION)}
        for index, (weights, biases) in enumerate(self.layers):
            arrays[f"weights_{index}"] = weights.astype(np.float32)
            arrays[f"biases_{index}"] = biases.astype(np.float32)
        with atomic(file) as scratch, scratch.open("wb") as stream:
            np.savez(stream, **arrays)  # type: ignore[arg-type]

    @classmethod
    def load(cls, file: Path, inputs: int, outputs: int) -> "Network":
        """Read a file, and check that it has that many inputs and outputs."""
        if_wrong = "not a policy for this version of taskgaze; make one with taskgaze train."
        with open_npz(file, if_wrong, MAX_FILE_BYTES) as stored:
            layers = [
                (stored[f"weights_{i}"].astype(float), stored[f"biases_{i}"].astype(float))
                for i in range(len(stored) // 2)
            ]
            result = cls(layers)(np.ones(inputs))
            fits = stored["version"] == FORMAT_VERSION and result.shape == (outputs,)
            if not (fits and np.isfinite(result).all()):
                raise InputError(f"{file}: {if_wrong}")
        return cls(layers)
