"""Inverse soft-Q learning (Garg et al. 2021) of the `irl` policy from people's scanpaths.

A saccade's reward is its Q-value less the discounted soft value of the state that it leads to. The
fit finds a small reward under which people's saccades are the likeliest. Unlike the adversarial
method of Yang et al., it needs no rollouts.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import torch

from taskgaze.errors import InputError
from taskgaze.experiments.scanpaths.detected_scenes import DetectedScene
from taskgaze.experiments.scanpaths.metrics import until_target
from taskgaze.experiments.scanpaths.scoring import scorable_trials
from taskgaze.search.deep.irl.policy import GRID, Policy

_PASSES, _LEAST_STEPS, _RATE = 4, 300, 0.01
_DISCOUNT, _REWARD_PENALTY = 0.8, 0.01
_COMMON = 15  # detections, for a label to get weights of its own
_UNKNOWN_SHARE = 0.15  # of steps, which hide the target's name so that any other words work


def fit_policy(
    scenes: Sequence[DetectedScene], seed: int, advance: Callable[[int], None] = lambda _: None
) -> Policy:
    """Fit a new policy. `advance` is called after each step, with the number of them in all."""
    if not (scenes := [each for each in scenes if scorable_trials(each.stimulus)]):
        raise InputError("No image has both detections and a scanpath to learn from.")
    torch.manual_seed(seed)
    rng, steps = np.random.default_rng(seed), max(_PASSES * len(scenes), _LEAST_STEPS)
    counts = Counter(label for each in scenes for label in each.things.labels)
    policy = Policy(
        sorted({str(each.stimulus.text) for each in scenes}),
        sorted(label for label, count in counts.items() if count >= _COMMON),
    )
    rest = [each for each in policy.parameters() if each is not policy.by_pair]
    groups = [{"params": rest}, {"params": [policy.by_pair], "weight_decay": 0.3}]
    optimiser = torch.optim.AdamW(groups, _RATE, weight_decay=0.0)
    rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - step / steps)
    for index in rng.permutation(steps) % len(scenes):
        optimiser.zero_grad()
        _loss(policy, scenes[index], rng.random() < _UNKNOWN_SHARE).backward()
        optimiser.step()
        rates.step()
        advance(steps)
    policy.requires_grad_(False)
    return policy


def _loss(policy: Policy, scene: DetectedScene, as_unknown: bool) -> torch.Tensor:
    stimulus = scene.stimulus
    paths = [
        (until_target(stimulus.target_box_px, trial.points_px) + 0.5) / stimulus.shape[::-1]
        for trial in scorable_trials(stimulus)
    ]
    beliefs = policy.beliefs(scene.things, str(stimulus.text), as_unknown)
    values = policy(beliefs, [path[:-1] for path in paths])
    landings = np.concatenate([path[1:] for path in paths])[:, ::-1] * GRID
    cells = np.ravel_multi_index(landings.astype(int).T, GRID, mode="clip")
    goes_on = torch.tensor([n < len(path) - 1 for path in paths for n in range(1, len(path))])
    taken, soft = values[torch.arange(len(cells)), cells], values.logsumexp(1)
    rewards = taken - _DISCOUNT * goes_on * soft.roll(-1)
    return (soft - taken + _REWARD_PENALTY * rewards**2).mean()
