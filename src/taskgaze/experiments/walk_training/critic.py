"""The walking policy's network in the form that is fitted: the cost to go after each look."""

from itertools import pairwise

from taskgaze.arbiters.lookahead import ballot
from taskgaze.arbiters.lookahead.network import Network
from taskgaze.arbiters.lookahead.walking import OUTPUTS
from taskgaze.errors import needs_extra

with needs_extra("learned", "Training"):
    import torch
    from torch import Tensor, nn

_HIDDEN = (64, 64)
_ADVANTAGE_SCALE = 0.3
_SEATINGS = torch.from_numpy(ballot.SEATINGS)


class Critic(nn.Module):  # type: ignore[misc]
    """It reads standardised features, which fit faster. The stored policy reads raw ones."""

    def __init__(self, examples: Tensor, start: Network | None) -> None:
        super().__init__()
        seated = examples[:, _SEATINGS].flatten(0, 1)
        self._mean, self._spread = seated.mean(0), seated.std(0) + 0.1
        hidden = [len(biases) for _, biases in start.layers[:-1]] if start else _HIDDEN
        sizes = ballot.FEATURES, *hidden, OUTPUTS
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))
        if start is None:
            self.layers[-1].weight.data *= 0
            return
        for layer, stored in zip(self.layers, start.layers, strict=True):
            layer.weight.data, layer.bias.data = (torch.tensor(each).float() for each in stored)
        first = self.layers[0]
        first.bias.data += first.weight.data @ self._mean
        first.weight.data *= self._spread

    def forward(self, features: Tensor, taken: Tensor) -> Tensor:
        """Return each seat's: the state's own cost, plus what that seat's look adds to the mean."""
        signal = self.layers[0]((features[..., _SEATINGS] - self._mean) / self._spread)
        for layer in self.layers[1:]:
            signal = layer(signal.relu())
        extra, shared = _ADVANTAGE_SCALE * signal[..., 0], signal[..., 1]
        return extra + (taken * (shared - extra)).sum(-1, True) / taken.sum(-1, True)

    def policy(self) -> Network:
        """Return the network as the arbiter runs it."""
        layers = [(each.weight.detach(), each.bias.detach()) for each in self.layers]
        weights = layers[0][0] / self._spread
        layers[0] = weights, layers[0][1] - weights @ self._mean
        return Network([(w.double().numpy(), b.double().numpy()) for w, b in layers])
