"""Trains a linear policy in the watch environment, and offers it as an arbiter.

python -m examples.gym_policy
taskgaze compare watch --arbiters examples.gym_policy:Trained,most-to-gain
"""

import argparse
from pathlib import Path

import numpy as np

from taskgaze import settings
from taskgaze.arbiters.policy import ByDirection, Features, PolicyArbiter
from taskgaze.arrays import Array
from taskgaze.files import atomic
from taskgaze.robot import Context

WEIGHTS = Path("out/gym_policy.npy")
FEATURES, CANDIDATES, ELITE = 4, 16, 4


def best_look(weights: Array, observation: Features) -> int:
    """Score each look by its features, and take the best."""
    return int(np.argmax(observation.reshape(-1, FEATURES) @ weights))


class Trained(PolicyArbiter):
    """The policy as an arbiter."""

    menu = ByDirection

    class Settings(settings.Settings):
        """Where the training left its result."""

        weights: settings.RelativePath = WEIGHTS

    def __init__(self, settings: Settings, context: Context) -> None:
        super().__init__(settings, context)
        self._weights = np.load(settings.weights)

    def act(self, observation: Features) -> int:
        return best_look(self._weights, observation)


def train(rounds: int, duration_s: float) -> Array:
    """Search by the cross-entropy method. A round's candidates all meet the same world."""
    import gymnasium

    import taskgaze.experiments.environments  # noqa: F401 (registers them)

    env = gymnasium.make("taskgaze/Watch-v0", assignments=[f"world.duration_s={duration_s}"])

    def play(weights: Array, seed: int) -> float:
        (observation, _), total, over = env.reset(seed=seed), 0.0, False
        while not over:
            observation, reward, _, over, _ = env.step(best_look(weights, observation))
            total += float(reward)
        return total

    rng, mean, spread = np.random.default_rng(0), np.zeros(FEATURES), np.ones(FEATURES)
    for index in range(rounds):
        candidates = rng.normal(mean, spread, (CANDIDATES, FEATURES))
        returns = np.array([play(weights, 1000 + index) for weights in candidates])
        elite = candidates[np.argsort(returns)[-ELITE:]]
        mean, spread = elite.mean(axis=0), (spread + elite.std(axis=0)) / 2
        print(f"round {index + 1}: mean return {returns.mean():.1f}")
    env.close()
    return mean


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a policy for the watch.")
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--duration-s", type=float, default=30)
    arguments = parser.parse_args()
    with atomic(WEIGHTS) as scratch:
        np.save(scratch, train(arguments.rounds, arguments.duration_s))
    print(f"Wrote {WEIGHTS}")
