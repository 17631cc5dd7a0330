"""Fitted Q-iteration with Peng's λ-returns, on all the walks rehearsed so far."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from taskgaze.arbiters.lookahead import ballot
from taskgaze.arbiters.lookahead.network import Network
from taskgaze.arbiters.lookahead.walking import OUTPUTS, single_precision
from taskgaze.errors import needs_extra
from taskgaze.experiments.walk_training.rehearsal import STEPS, rehearse
from taskgaze.experiments.walk_training.walks import Family

with needs_extra("learned", "Training"):
    import torch
    from torch import Tensor, nn

SETTINGS_A_ROUND, WALKS_EACH = 100, 40
STEPS_A_ROUND = SETTINGS_A_ROUND * WALKS_EACH * STEPS
_HIDDEN = (48, 48)
_EXPLORING, _DISCOUNT, _TRACE = 0.25, 0.92, 0.6
_EPOCHS, _BATCH, _LEARNING_RATE = 2, 2048, 3e-3
_ADVANTAGE_SCALE = 0.3
_SEATINGS = torch.from_numpy(ballot.SEATINGS)


class Rehearsed(NamedTuple):
    """Walks, by walk and step."""

    features: Tensor
    taken: Tensor
    seats: Tensor
    costs: Tensor
    weights: Tensor


def improve(family: Family, rounds: int, seed: int, start: Network | None) -> Iterator[Network]:
    """Yield the policy after each round, from `start` or from most-to-gain."""
    torch.manual_seed(seed)
    rng, model = np.random.default_rng(seed), _model(start)
    optimiser = torch.optim.AdamW(model.parameters())
    walks: Rehearsed | None = None
    for done in range(rounds):
        new = _gather(family, _policy(model), rng)
        walks = Rehearsed(*map(torch.cat, zip(walks, new, strict=True))) if walks else new
        for epoch in range(_EPOCHS):
            left = 1 - (done * _EPOCHS + epoch) / (rounds * _EPOCHS)
            _fit(model, optimiser, walks, _LEARNING_RATE * left)
        yield _policy(model)


def _model(start: Network | None) -> nn.Sequential:
    hidden = [len(biases) for _, biases in start.layers[:-1]] if start else _HIDDEN
    sizes = ballot.FEATURES, *hidden, OUTPUTS
    layers = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.ReLU())]
    model = nn.Sequential(*layers[:-1])
    model[-1].weight.data *= 0  # every seat ties, so the highest bidder's wins
    for layer, stored in zip(model[::2], start.layers if start else (), strict=False):
        layer.weight.data, layer.bias.data = (torch.tensor(each).float() for each in stored)
    return model


def _policy(model: nn.Sequential) -> Network:
    layers = [[p.detach().double().numpy() for p in each.parameters()] for each in model[::2]]
    return Network([(weights, biases) for weights, biases in layers])


def _gather(family: Family, policy: Network, rng: np.random.Generator) -> Rehearsed:
    layers, parts = single_precision(policy), []
    for _ in range(SETTINGS_A_ROUND):
        walk = family(rng)
        walks = [rehearse(walk, layers, _EXPLORING, rng) for _ in range(WALKS_EACH)]
        features, seats, costs = map(np.array, zip(*walks, strict=True))
        # Regret is judged as a ratio, so easy settings must count as much as hard ones.
        weights = np.full(seats.shape, (abs(costs.mean()) + 0.01) ** -1.5, np.float32)
        parts.append((features, ballot.is_taken(features), seats, costs.astype("f"), weights))
    columns = zip(*parts, strict=True)
    return Rehearsed(*(torch.from_numpy(np.concatenate(column)) for column in columns))


def _costs_to_go(model: nn.Module, features: Tensor, taken: Tensor) -> Tensor:
    """Return each seat's: the state's own cost, plus what that seat's look adds to the mean."""
    extra, shared = model(features[..., _SEATINGS]).unbind(-1)
    shares = taken / taken.sum(-1, keepdim=True)
    return _ADVANTAGE_SCALE * extra + (shares * (shared - _ADVANTAGE_SCALE * extra)).sum(-1, True)


def _targets(model: nn.Module, walks: Rehearsed) -> Tensor:
    with torch.no_grad():
        chunks = torch.arange(len(walks.seats)).split(_BATCH // STEPS)
        q = torch.cat([_costs_to_go(model, walks.features[c], walks.taken[c]) for c in chunks])
    least = q.masked_fill(~walks.taken, torch.inf).amin(-1)
    targets = q.gather(-1, walks.seats[..., None])[..., 0]  # the last step's stays as it is
    surprise = torch.zeros(len(q))
    for step in reversed(range(STEPS - 1)):
        onward = walks.costs[:, step + 1] + _DISCOUNT * (least[:, step + 1] + _TRACE * surprise)
        surprise = onward - targets[:, step]
        targets[:, step] = onward
    return targets.flatten()


def _fit(model: nn.Module, optimiser: torch.optim.Optimizer, walks: Rehearsed, rate: float) -> None:
    """Pass once over the steps, slowing to a stop."""
    targets = _targets(model, walks)
    features, taken, seats, _, weights = (each.flatten(0, 1) for each in walks)
    weights = weights / weights.mean()
    batches = torch.randperm(len(targets)).split(_BATCH)
    for done, rows in enumerate(batches):
        optimiser.param_groups[0]["lr"] = rate * (1 - done / len(batches))
        q = _costs_to_go(model, features[rows], taken[rows]).gather(1, seats[rows, None])[:, 0]
        optimiser.zero_grad()
        (weights[rows] * (q - targets[rows]) ** 2).mean().backward()
        optimiser.step()
