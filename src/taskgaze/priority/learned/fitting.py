"""Fitting a readout to maps of people's fixations, by maximum likelihood."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from taskgaze.priority.learned.pretrained import best_device, fastest_dtype
from taskgaze.priority.learned.readout import Inputs, Readout


@dataclass(frozen=True)
class Example:
    """One view of one image, and the density of the fixations on it."""

    seen: Inputs
    fixations: torch.Tensor


@dataclass(frozen=True)
class Schedule:
    """How long and how hard to fit."""

    steps: int
    batch: int = 8
    rate: float = 3e-3
    decay: float = 0.1


def fit(
    readout: Readout,
    examples: Sequence[Example],
    schedule: Schedule,
    rng: np.random.Generator,
    on_step: Callable[[], None] = lambda: None,
) -> None:
    """Improve the readout in place."""
    device = best_device()
    wide = [p for name, p in readout.to(device).named_parameters() if ".reduce." in name]
    small = [readout.biases, readout.direct]
    rest = [p for p in readout.parameters() if not any(p is other for other in (*wide, *small))]
    groups = [
        {"params": wide, "lr": schedule.rate / 4, "weight_decay": 20 * schedule.decay},
        {"params": small, "lr": schedule.rate * 4, "weight_decay": 0.0},
        {"params": rest, "lr": schedule.rate, "weight_decay": schedule.decay},
    ]
    optimiser = torch.optim.AdamW(groups)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 30, 1 - step / schedule.steps)
    )
    in_bfloat16 = fastest_dtype(device) == torch.bfloat16 and readout.scene is not None
    readout.train()
    for _, batch in zip(
        range(schedule.steps), _batches(examples, schedule.batch, rng), strict=False
    ):
        seen = Inputs.stack([each.seen for each in batch], device)
        fixations = torch.stack([each.fixations for each in batch]).to(device).flatten(1)
        with torch.autocast("cpu", enabled=in_bfloat16):
            logits = readout(seen)
        loss = torch.nn.functional.cross_entropy(logits.flatten(1), fixations)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(readout.parameters(), 1.0)
        optimiser.step()
        rates.step()
        on_step()
    readout.eval()


def _batches(
    examples: Sequence[Example], size: int, rng: np.random.Generator
) -> Iterator[list[Example]]:
    """Yield shuffled batches for ever, each of examples that have one shape."""
    waiting: dict[tuple[int, ...], list[Example]] = {}
    while True:
        for index in rng.permutation(len(examples)):
            shape = tuple(examples[index].fixations.shape)
            waiting.setdefault(shape, []).append(examples[index])
            if len(waiting[shape]) == size:
                yield waiting.pop(shape)
