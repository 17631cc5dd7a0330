"""The settings on which the walking policy is rehearsed."""

from collections.abc import Callable
from math import sqrt

import numpy as np

from taskgaze.arbiters.lookahead.walking import MOST_UNEQUAL
from taskgaze.arrays import Array
from taskgaze.behaviours.walking.learning import DISCOUNT, overruled_share, values_for
from taskgaze.behaviours.walking.rules import WalkRules
from taskgaze.behaviours.walking.scatter import scatter_values
from taskgaze.controller import configure_behaviours
from taskgaze.errors import InputError
from taskgaze.experiments.walk_training.hindsight import Oracle
from taskgaze.experiments.walk_training.rehearsal import Walk
from taskgaze.scenario import Scenario
from taskgaze.worlds import WORLDS
from taskgaze.worlds.walk.world import LABELS

Family = Callable[[np.random.Generator], Walk]

# Heading and position noise. None is one of those at which results are reported.
_NOISES = (0.02, 0.025), (0.04, 0.03), (0.06, 0.05), (0.095, 0.065), (0.13, 0.09), (0.17, 0.11)


def any_walk(rng: np.random.Generator) -> Walk:
    """Draw the noise and the density; now and then, blocked looks or unequal importances too."""
    importances = np.ones(len(LABELS))
    if rng.random() < 0.2:
        importances = sqrt(MOST_UNEQUAL) ** rng.uniform(-1, 1, len(LABELS))
    if rng.random() < 0.08:
        importances[rng.integers(1, len(LABELS))] = 0.0
    blocked_share = rng.uniform(0.1, 0.7) if rng.random() < 0.2 else 0.0
    noise, items_per_m = _NOISES[rng.integers(len(_NOISES))], 0.5 * 2 ** rng.uniform(-1.2, 1.2)
    return _walk(noise, items_per_m, blocked_share, importances)


def walk_of(scenario: Scenario) -> Family:
    """Return a family with the scenario's noise, density, blocked share and importances."""
    if scenario.world is None or scenario.world.type != "walk-paper":
        raise InputError("The walking policy is for the world walk-paper; name such a scenario.")
    world = WORLDS.configure(scenario.world, "world").settings
    importances = np.zeros(len(LABELS))
    recipes = configure_behaviours(scenario).values()
    for choice, recipe in zip(scenario.behaviours, recipes, strict=True):
        if choice.type not in LABELS:
            raise InputError(f"Only {', '.join(LABELS)} can be rehearsed, not {choice.type}.")
        importances[LABELS.index(choice.type)] += recipe.settings.importance
    if np.count_nonzero(importances) < 2:
        raise InputError("With fewer than two behaviours, there is no choice to learn.")
    noise = world.heading_noise_rad, world.position_noise_m
    walk = _walk(noise, world.items_per_m, world.blocked_share, importances)
    return lambda _rng: walk


def _walk(
    noise: tuple[float, float], items_per_m: float, blocked_share: float, importances: Array
) -> Walk:
    pavement, *objects = (values_for(label, *noise, DISCOUNT) for label in LABELS)
    obstacles, litter = (scatter_values(table, items_per_m) for table in objects)
    relative = importances / np.exp(np.log(importances[importances > 0]).mean())
    overruled = overruled_share(WalkRules(heading_noise_rad=noise[0]))
    tables = pavement, obstacles.table, litter.table
    oracle = Oracle(tables, relative, np.array([*noise, noise[1]]), overruled)
    return Walk(oracle, items_per_m, blocked_share, obstacles, litter)
