"""The small network that turns a backbone's features, and cues about a target, into a map."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import nn

ENLARGEMENT = 2  # cells of the map, along each side of one patch


@dataclass(frozen=True)
class Inputs:
    """What a readout sees of one image, or of a batch when each has one more axis in front.

    Attributes:
        features: (rows, columns, layers, channels) from the backbone.
        cues: (cues, map rows, map columns) maps made in other ways.
        place: (4, map rows, map columns) functions of position in the image.
    """

    features: torch.Tensor
    cues: torch.Tensor
    place: torch.Tensor

    @classmethod
    def stack(cls, images: Sequence["Inputs"], device: torch.device) -> "Inputs":
        """Make a batch of images whose grids are alike."""
        return cls(
            torch.stack([each.features for each in images]).to(device),
            torch.stack([each.cues for each in images]).to(device),
            torch.stack([each.place for each in images]).to(device),
        )

    def in_float32(self) -> "Inputs":
        """Widen the features, which may be kept in 16 bits."""
        return Inputs(self.features.float(), self.cues, self.place)


class Readout(nn.Module):  # type: ignore[misc]
    """Gives log(content × one bias of place + another bias of place), up to a constant.

    The second term is for looks that nothing in the image draws, so it takes over in a scene that
    has little in it. With a `width` of 0 the backbone's features are not read, only the cues.
    """

    def __init__(self, channels: int, cues: int, width: int, hidden: int = 16) -> None:
        super().__init__()
        self.scene = _Scene(channels, width, hidden) if width else None
        self.mix = nn.Sequential(
            nn.Conv2d(cues + (hidden if width else 0), hidden, 1),
            nn.GELU(),
            _local(hidden, 5),
            nn.Conv2d(hidden, hidden, 1),
            nn.GELU(),
            nn.Conv2d(hidden, 1, 1),
        )
        self.direct = nn.Parameter(torch.zeros(cues))
        self.biases = nn.Parameter(torch.tensor([[0.0, 0.0, 0.0, 0.0], [-2.0, -2.0, 0.0, -3.0]]))

    def forward(self, seen: Inputs) -> torch.Tensor:
        """Return (batch, map rows, map columns) logits."""
        maps = [self.scene(seen.features), seen.cues] if self.scene else [seen.cues]
        content = self.mix(torch.cat(maps, 1))[:, 0].float()
        content = content + (seen.cues * self.direct[:, None, None]).sum(1)
        drawn, idle = (seen.place * self.biases[:, None, :, None, None]).sum(2)
        return torch.logaddexp(content + drawn, idle)


class Committee(nn.ModuleList):  # type: ignore[misc]
    """Readouts that were fitted apart. Their mean errs less than any one, when data is scarce."""

    def forward(self, seen: Inputs) -> torch.Tensor:
        return torch.stack([member(seen) for member in self]).mean(0)


class _Scene(nn.Module):  # type: ignore[misc]
    """Weighs each patch against its neighbours and against the best of the whole image."""

    def __init__(self, channels: int, width: int, hidden: int) -> None:
        super().__init__()
        self.reduce = nn.Linear(channels, width)
        self.drop = nn.Dropout(0.1)
        self.drop_channels = nn.Dropout(0.45)
        self.rivals = nn.Conv2d(2 * width, width, 1)
        self.blocks = nn.ModuleList(
            nn.Sequential(_local(width, 5), nn.Conv2d(width, width, 1), nn.GELU()) for _ in range(2)
        )
        self.enlarge = nn.Conv2d(width, hidden * ENLARGEMENT**2, 1)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        channels = features.flatten(3)
        if self.training:  # whole channels drop out, so that no few of them can recall an image
            channels = channels * self.drop_channels(torch.ones_like(channels[:, :1, :1]))
        reduced = self.reduce(channels)
        patches = self.drop(nn.functional.gelu(reduced)).permute(0, 3, 1, 2)
        summary = torch.cat([patches.mean((2, 3), True), patches.amax((2, 3), True)], 1)
        patches = patches + self.rivals(summary)
        for block in self.blocks:
            patches = patches + block(patches)
        return nn.functional.pixel_shuffle(self.enlarge(patches), ENLARGEMENT).float()


def _local(channels: int, side: int) -> nn.Module:
    return nn.Conv2d(channels, channels, side, padding=side // 2, groups=channels)
