"""Fitting a readout to maps of people's fixations, by maximum likelihood."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch

from taskgaze.arrays import Array
from taskgaze.priority.learned.design import Design, Fitted
from taskgaze.priority.learned.pretrained import fastest_dtype
from taskgaze.priority.learned.readout import Inputs, Readout

_BATCH, _LEAST_STEPS = 8, 40
_RATES = {"none": 6e-3, "text": 3e-3, "template": 3e-3}
# By the kind of target, and whether the member reads features: those soon learn images by heart.
_PASSES = {("none", True): 6, ("text", False): 30, ("template", False): 20, ("template", True): 9}


@dataclass(frozen=True)
class Example:
    """One view of one image, and the density of the fixations on it."""

    seen: Inputs
    fixations: torch.Tensor


def example(seen: Inputs, fixations: Array, design: Design) -> Example:
    """Pair the inputs with a density, keeping the features only if the design reads them."""
    features = seen.features.bfloat16() if any(design.widths) else seen.features[:1, :1].clone()
    density = torch.tensor(np.maximum(fixations, 1e-12), dtype=torch.float32)
    return Example(Inputs(features, seen.cues, seen.place), density)


def fit(
    design: Design,
    examples: Sequence[Example],
    seed: int,
    advance: Callable[[int], None] = lambda _: None,
) -> Fitted:
    """Fit a new readout. `advance` is called after each step, with the number of them in all."""
    torch.manual_seed(seed)
    fitted, rng = Fitted.fresh(design), np.random.default_rng(seed)
    passes = [_PASSES[design.kind, width > 0] for width in design.widths]
    steps = [max(round(each * len(examples) / _BATCH), _LEAST_STEPS) for each in passes]
    for member, count in zip(fitted.readout, steps, strict=True):
        rate = _RATES[design.kind]
        _fit_member(
            member, islice(_batches(examples, rng), count), count, rate, lambda: advance(sum(steps))
        )
    fitted.readout.eval().requires_grad_(False)
    return fitted


def _fit_member(
    readout: Readout,
    batches: Iterator[list[Example]],
    steps: int,
    rate: float,
    advance: Callable[[], None],
) -> None:
    device = readout.biases.device
    wide = list(readout.scene.reduce.parameters()) if readout.scene else []
    few = [readout.biases, readout.direct]
    rest = [p for p in readout.parameters() if not any(p is other for other in (*wide, *few))]
    optimiser = torch.optim.AdamW(
        [
            {"params": wide, "lr": rate / 4, "weight_decay": 2.0},
            {"params": few, "lr": rate * 4, "weight_decay": 0.0},
            {"params": rest, "lr": rate, "weight_decay": 0.1},
        ]
    )
    rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / 30, 1 - n / steps))
    in_bfloat16 = bool(wide) and fastest_dtype(device) == torch.bfloat16
    for batch in batches:
        seen = Inputs.stack([each.seen for each in batch], device)
        fixations = torch.stack([each.fixations for each in batch]).to(device).flatten(1)
        with torch.autocast("cpu", enabled=in_bfloat16):
            logits = readout(seen if in_bfloat16 or not wide else seen.in_float32())
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(logits.flatten(1), fixations).backward()
        torch.nn.utils.clip_grad_norm_(readout.parameters(), 1.0)
        optimiser.step()
        rates.step()
        advance()


def _batches(examples: Sequence[Example], rng: np.random.Generator) -> Iterator[list[Example]]:
    """Yield shuffled batches for ever, each of examples that have one shape."""
    waiting: dict[tuple[int, ...], list[Example]] = {}
    while True:
        for index in rng.permutation(len(examples)):
            shape = tuple(examples[index].fixations.shape)
            waiting.setdefault(shape, []).append(examples[index])
            if len(waiting[shape]) == _BATCH:
                yield waiting.pop(shape)
