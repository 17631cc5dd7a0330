"""Fitted Q-iteration with λ-returns, on the walks rehearsed most recently."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from taskgaze.arbiters.lookahead import ballot
from taskgaze.arbiters.lookahead.network import Network
from taskgaze.arbiters.lookahead.walking import OUTPUTS, single_precision
from taskgaze.errors import needs_extra
from taskgaze.experiments.walk_training.critic import Critic
from taskgaze.experiments.walk_training.rehearsal import STEPS, rehearse
from taskgaze.experiments.walk_training.walks import Family

with needs_extra("learned", "Training"):
    import torch
    from torch import Tensor

SETTINGS_A_ROUND, WALKS_EACH = 200, 20
STEPS_A_ROUND = SETTINGS_A_ROUND * WALKS_EACH * STEPS
_EXPLORING, _DISCOUNT, _TRACE = 0.3, 0.95, 0.62
_ROUNDS_KEPT, _USES = 25, 4  # each step is fitted this many times, on average
_BATCH, _WEIGHT_DECAY = 2048, 0.05
_RATE_AFRESH, _RATE_REFITTING = 3e-3, 3e-4
_ALL_TIE = Network([(np.zeros((OUTPUTS, ballot.FEATURES)), np.zeros(OUTPUTS))])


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
    rng = np.random.default_rng(seed)
    kept = deque([_gather(family, start or _ALL_TIE, rng)], _ROUNDS_KEPT)
    critic = Critic(kept[0].features.float().flatten(0, 1), start)
    optimiser = torch.optim.AdamW(critic.parameters(), weight_decay=_WEIGHT_DECAY)
    rates = np.linspace(_RATE_REFITTING if start else _RATE_AFRESH, 0, rounds * _USES, False)
    for done, this_round in enumerate(rates.reshape(rounds, _USES)):
        if done:
            kept.append(_gather(family, critic.policy(), rng))
        for rate in this_round.tolist():
            optimiser.param_groups[0]["lr"] = rate
            _fit(critic, optimiser, _sample(kept))
        yield critic.policy()


def _gather(family: Family, policy: Network, rng: np.random.Generator) -> Rehearsed:
    layers, parts = single_precision(policy), []
    for _ in range(SETTINGS_A_ROUND):
        walk = family(rng)
        walks = [rehearse(walk, layers, _EXPLORING, rng) for _ in range(WALKS_EACH)]
        features, seats, costs = map(np.array, zip(*walks, strict=True))
        # Regret is judged as a ratio, so easy settings must count as much as hard ones.
        weights = np.full(seats.shape, 1 / (costs.var() + 0.02), np.float32)
        taken = ballot.is_taken(features)
        parts.append((features.astype(np.float16), taken, seats, costs.astype("f"), weights))
    columns = zip(*parts, strict=True)
    return Rehearsed(*(torch.from_numpy(np.concatenate(column)) for column in columns))


def _sample(kept: Sequence[Rehearsed]) -> Rehearsed:
    """Draw one round's number of walks, evenly from the rounds."""
    shares = torch.randperm(len(kept[0].seats)).tensor_split(len(kept))
    parts = ([column[rows] for column in each] for each, rows in zip(kept, shares, strict=True))
    return Rehearsed(*map(torch.cat, zip(*parts, strict=True)))


def _targets(critic: Critic, walks: Rehearsed) -> Tensor:
    with torch.no_grad():
        chunks = torch.arange(len(walks.seats)).split(_BATCH // STEPS)
        q = torch.cat([critic(walks.features[c], walks.taken[c]) for c in chunks])
    least = q.masked_fill(~walks.taken, torch.inf).amin(-1)
    targets = q.gather(-1, walks.seats[..., None])[..., 0]  # the last step's stays as it is
    surprise = torch.zeros(len(q))
    for step in reversed(range(STEPS - 1)):
        onward = walks.costs[:, step + 1] + _DISCOUNT * (least[:, step + 1] + _TRACE * surprise)
        surprise = onward - targets[:, step]
        targets[:, step] = onward
    return targets.flatten()


def _fit(critic: Critic, optimiser: torch.optim.Optimizer, walks: Rehearsed) -> None:
    """Pass once over the steps."""
    targets = _targets(critic, walks)
    features, taken, seats, _, weights = (each.flatten(0, 1) for each in walks)
    weights = weights / weights.mean()
    for rows in torch.randperm(len(targets)).split(_BATCH):
        q = critic(features[rows], taken[rows]).gather(1, seats[rows, None])[:, 0]
        optimiser.zero_grad()
        (weights[rows] * (q - targets[rows]) ** 2).mean().backward()
        optimiser.step()
