"""Proximal policy optimisation (Schulman et al. 2017), with time measured in crossings."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from taskgaze.arbiters.lookahead import profile
from taskgaze.arbiters.lookahead.network import Network
from taskgaze.errors import needs_extra
from taskgaze.experiments.watch_training.rooms import Family, Rooms

with needs_extra("learned", "Training"):
    import torch
    from torch import Tensor, nn

ROOMS, ROLLOUT = 512, 64
STEPS_A_ROUND = ROOMS * ROLLOUT
_HIDDEN = (96, 64)
_HORIZON, _TRACE = 3.5, 0.5  # of the discount and of the advantages' trace, in crossings
_EPOCHS, _MINIBATCHES, _CLIP = 2, 16, 0.2
_LEARNING_RATE, _ENTROPY = 1.5e-3, 0.01
_REFITTING, _CRITIC_ROUNDS = 0.25, 4  # a fitted policy moves gently, once its critic has caught up
_KEEP_GOING = (0.0, -1.0, -1.0, 0.0, 3.0)  # a policy that starts as a random walk sees nothing


@dataclass(frozen=True)
class Round:
    """The policy after one more round, and the mean cost a crossing while it was gathered."""

    policy: Network
    cost: float


def improve(family: Family, rounds: int, seed: int, start: Network | None) -> Iterator[Round]:
    """Train for that many rounds, from `start` or from nothing."""
    torch.manual_seed(seed)
    rooms = Rooms(family, ROOMS, np.random.default_rng(seed))
    actor, critic = _actor(start), _network(profile.FEATURES + 1, *_HIDDEN, 1)
    optimiser = torch.optim.Adam([{"params": net.parameters()} for net in (actor, critic)])
    for done in range(rounds):
        left = 1 - done / rounds
        gentleness = 1.0 if start is None else _REFITTING * (done >= _CRITIC_ROUNDS)
        for group, share in zip(optimiser.param_groups, (gentleness, 1.0), strict=True):
            group["lr"] = _LEARNING_RATE * left * share
        batch, cost = _gather(rooms, actor, critic)
        for _ in range(_EPOCHS):
            for rows in torch.randperm(STEPS_A_ROUND).chunk(_MINIBATCHES):
                optimiser.zero_grad()
                entropy = _ENTROPY * left * gentleness
                _loss(actor, critic, entropy, *(each[rows] for each in batch)).backward()
                for net in (actor, critic):
                    nn.utils.clip_grad_norm_(net.parameters(), 0.5)
                optimiser.step()
        rooms.renew(ROLLOUT)
        layers = [[p.detach().double().numpy() for p in each.parameters()] for each in actor[::2]]
        yield Round(Network([(weights, biases) for weights, biases in layers]), cost)


def _network(*sizes: int) -> nn.Sequential:
    layers = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def _actor(start: Network | None) -> nn.Sequential:
    if start is None:
        actor = _network(profile.FEATURES, *_HIDDEN, len(profile.SPEEDS))
        actor[-1].weight.data *= 0.01
        actor[-1].bias.data = torch.tensor(_KEEP_GOING)
        return actor
    actor = _network(profile.FEATURES, *(len(biases) for _, biases in start.layers))
    for layer, stored in zip(actor[::2], start.layers, strict=True):
        layer.weight.data, layer.bias.data = (torch.tensor(each).float() for each in stored)
    return actor


def _gather(rooms: Rooms, actor: nn.Module, critic: nn.Module) -> tuple[list[Tensor], float]:
    """Play a rollout; return its features, actions, log chances, advantages and returns."""
    features, actions, log_chances, costs = [], [], [], []
    action = torch.full((ROOMS,), len(profile.SPEEDS) // 2)  # a step at rest brings the first view
    with torch.no_grad():
        for _ in range(ROLLOUT + 1):
            seen, cost = rooms.step(action.numpy())
            features.append(torch.from_numpy(seen).float())
            costs.append(torch.from_numpy(cost).float())
            logits = actor(features[-1][:, :-1]).log_softmax(-1)
            action = torch.multinomial(logits.exp(), 1)[:, 0]
            actions.append(action)
            log_chances.append(logits.gather(1, action[:, None])[:, 0])
        values = critic(torch.stack(features))[..., 0] - 1
    crossings = torch.from_numpy(rooms.crossings).float()
    discount, trace = torch.exp(-crossings / _HORIZON), torch.exp(-crossings / _TRACE)
    advantages = discount * values[1:] - torch.stack(costs[1:]) - values[:-1]
    for time in reversed(range(ROLLOUT - 1)):
        advantages[time] += trace * advantages[time + 1]
    played = [torch.cat(each[:-1]) for each in (features, actions, log_chances)]
    mean_cost = float(torch.stack(costs).mean() / crossings.mean())
    return [*played, advantages.flatten(), (advantages + values[:-1]).flatten()], mean_cost


def _loss(actor: nn.Module, critic: nn.Module, entropy: float, *batch: Tensor) -> Tensor:
    features, actions, old_log_chances, advantages, returns = batch
    logits = actor(features[:, :-1]).log_softmax(-1)
    ratio = (logits.gather(1, actions[:, None])[:, 0] - old_log_chances).exp()
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    gain = torch.minimum(ratio * advantages, ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantages)
    surprise = -(logits.exp() * logits).sum(-1)
    return ((critic(features)[:, 0] - 1 - returns) ** 2 - gain - entropy * surprise).mean()
