"""The pyramid, the θ winner-take-all, and the beam that a top-down search leaves through them."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from taskgaze.priority.grids import Map
from taskgaze.search.protocols import Mask

LAYERS = 4
_FIELD = np.ones((5, 5), np.uint8)  # of the units below; fields overlap, two units apart
# From the input up, as shares of the strongest response. The wide bins below keep a whole object.
_THETAS = (0.7, 0.5, 0.3, 0.1)


def feed_forward(inputs: Map, gates: Map | None = None) -> list[Map]:
    """Return one feature's layers from the input up; each unit is a weighted mean of its field."""
    layers = [inputs if gates is None else inputs * gates]
    for _ in range(LAYERS - 1):
        layers.append(cast(Map, cv2.pyrDown(layers[-1])))
    return layers


def theta_winners(responses: Map, theta: float) -> Mask:
    """Return the units that survive both phases of the competition.

    A unit inhibits only those that it exceeds by more than θ, so the first phase ends with all
    that are within θ of the strongest. In the second, distant units inhibit each other, and the
    contiguous group with the most activity is left.
    """
    in_bin = (responses >= responses.max() - theta) & (responses > 0)
    _, groups = cv2.connectedComponents(in_bin.astype(np.uint8))
    totals = np.bincount(groups.ravel().astype(np.intp), (responses * in_bin).ravel())
    return cast(Mask, in_bin & (groups == totals.argmax()))


@dataclass(frozen=True)
class Beam:
    """What attention does to the input layer.

    Attributes:
        pass_zone: The units that caused the winner at the top.
        inhibitory_zone: The rest of that winner's receptive field, whose connections are pruned.
    """

    pass_zone: Mask
    inhibitory_zone: Mask

    @classmethod
    def descend(cls, layers: list[Map]) -> "Beam":
        """Hold a competition over the whole top layer, then within the winners' fields below."""
        winners = field = theta_winners(layers[-1], _THETAS[-1] * float(layers[-1].max()))
        for layer, share in zip(layers[-2::-1], _THETAS[-2::-1], strict=True):
            inputs = layer * _fields(winners, layer.shape)
            winners = theta_winners(inputs, share * float(inputs.max()))
            field = _fields(field, layer.shape)
        return cls(winners, field & ~winners)

    @property
    def gates(self) -> Map:
        """The share of each input that still reaches the top: 0 in the surround, otherwise 1."""
        return (~self.inhibitory_zone).astype(np.float32)


def _fields(units: Mask, shape: tuple[int, ...]) -> Mask:
    """Return the units of the layer below that feed any of these."""
    below = np.zeros(shape, np.uint8)
    below[::2, ::2] = units
    return cv2.dilate(below, _FIELD) > 0
