"""The value of each next fixation, given dynamic contextual beliefs.

The beliefs are maps of what is where. They are sharp around the fixations so far, and blurred
elsewhere, so that each saccade changes them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from taskgaze.arrays import Array
from taskgaze.errors import InputError
from taskgaze.priority.fitted import load_fitted, save_fitted
from taskgaze.priority.grids import cell_centres
from taskgaze.search.category import SHIPPED

GRID = (20, 32)
_HIDDEN = 24
_FOVEA_CELLS, _BLUR_CELLS = 3.0, 2.0
_PLACE_TERMS, _GAZE_TERMS, _TARGET_TERMS = 4, 8, 4
_CELLS = torch.tensor(np.stack(np.meshgrid(*map(cell_centres, GRID[::-1])), -1).reshape(-1, 2))
_SIDES = torch.tensor(GRID[::-1], dtype=torch.float32)


@dataclass(frozen=True)
class Things:
    """What a detector found in a scene, in shares of the image's width and height.

    Attributes:
        labels: What each of the n is.
        chances: (n,) from 0 to 1.
        centres: (n, 2) x and y.
        sizes: (n, 2) widths and heights.
    """

    labels: Sequence[str]
    chances: Array
    centres: Array
    sizes: Array


class Policy(nn.Module):  # type: ignore[misc]
    """Gives the soft Q-value of fixating each cell. Row 0 of each table is for unknown words."""

    def __init__(self, targets: Sequence[str], labels: Sequence[str]) -> None:
        super().__init__()
        self.targets, self.labels = list(targets), list(labels)
        self._rows = {label: row for row, label in enumerate(labels, 1)}
        self.by_label = nn.Parameter(0.1 * torch.randn(len(labels) + 1, 2, _HIDDEN))
        self.by_pair = nn.Parameter(torch.zeros(len(targets) + 1, len(labels) + 1, 2, _HIDDEN))
        self.by_target = nn.Parameter(torch.zeros(len(targets) + 1, _PLACE_TERMS, _HIDDEN))
        self.sought = nn.Parameter(0.5 * torch.randn(2, _TARGET_TERMS, _HIDDEN))
        self.place = nn.Linear(_PLACE_TERMS, _HIDDEN, bias=False)
        self.gaze = nn.Linear(_GAZE_TERMS, _HIDDEN, bias=False)
        self.value = nn.Sequential(nn.ReLU(), nn.Linear(_HIDDEN, 1))

    def beliefs(self, things: Things, target: str, as_unknown: bool = False) -> Tensor:
        """Return what the (2, cells, hidden) sharp and blurred beliefs mean for that target."""
        is_known = target in self.targets and not as_unknown
        task = self.targets.index(target) + 1 if is_known else 0
        rows = [self._rows.get(label, 0) for label in things.labels]
        chances, centres, sizes = (
            torch.tensor(each, dtype=torch.float32)
            for each in (things.chances, things.centres, things.sizes)
        )
        offsets, sizes = (_CELLS - centres[:, None]) * _SIDES, sizes[:, None] * _SIDES
        spreads = [(sizes / 3) ** 2 + blur**2 for blur in (0.4, _BLUR_CELLS)]
        blobs = torch.stack([(-0.5 * (offsets**2 / v).sum(2)).clamp(-30).exp() for v in spreads])
        weights = self.by_label[rows] + self.by_pair[task, rows]
        context = torch.einsum("rnc,nrh->rch", blobs * chances[:, None], weights)
        # Whatever the target is, what counts is how sure and how large its detections are.
        is_sought = torch.tensor([label == target for label in things.labels], dtype=torch.float32)
        extent = sizes.prod(2)[:, 0].clamp(0.1).log() / 4
        terms = torch.stack([torch.ones_like(chances), chances**4, extent, extent**2], 1)
        guidance = blobs.mT @ (terms * is_sought[:, None]) @ self.sought
        x, y = (2 * _CELLS - 1).T
        place = torch.stack([torch.ones_like(x), x**2, y**2, y], 1)
        return context + guidance + self.place(place) + place @ self.by_target[task]

    def forward(self, beliefs: Tensor, paths: Sequence[Array]) -> Tensor:
        """Return (fixations, cells) values after each fixation of each path of places."""
        terms = torch.cat([_gaze_terms(torch.tensor(each, dtype=torch.float32)) for each in paths])
        sharp, blurred = beliefs
        return self.value(blurred + terms[..., :1] * (sharp - blurred) + self.gaze(terms))[..., 0]

    def save(self, file: Path) -> None:
        """Write it as npz."""
        arrays = {name: each.numpy().astype(np.float16) for name, each in self.state_dict().items()}
        words = {"targets": np.array(self.targets), "labels": np.array(self.labels)}
        save_fitted(file, "irl", {**arrays, **words})


def load_policy(file: Path | None = None) -> Policy:
    """Read a policy; by default, the one that ships."""
    arrays = dict(load_fitted(file or SHIPPED / "irl.npz", "irl"))
    try:
        policy = Policy(arrays.pop("targets").tolist(), arrays.pop("labels").tolist())
        policy.load_state_dict({name: torch.tensor(each) for name, each in arrays.items()})
    except (KeyError, RuntimeError, TypeError) as error:
        raise InputError(f"{file}: not a file that this `taskgaze train irl` wrote.") from error
    policy.requires_grad_(False)
    return policy


def _gaze_terms(path: Tensor) -> Tensor:
    """Describe each cell after each fixation. The first term is how sharply it has been seen."""
    offsets = (_CELLS - path[:, None]) * _SIDES
    distances = offsets.norm(dim=2)
    nearest = distances.cummin(0).values
    order = torch.arange(len(path))[:, None].expand_as(distances)
    terms = [
        (2 * (_FOVEA_CELLS - nearest)).sigmoid(),
        (-nearest / 1.5).exp(),
        (-distances / 1.5).exp(),
        distances.log1p() - 2,
        *(offsets.abs() / 10).unbind(2),
        (order == 0).float(),
        order.clamp(max=5) / 5,
    ]
    return torch.stack(terms, 2)
