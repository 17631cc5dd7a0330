"""Learning the values of a scenario's walking behaviours."""

from collections.abc import Callable

from taskgaze.behaviours import BEHAVIOURS
from taskgaze.behaviours.walking.learning import PROBLEMS, learn
from taskgaze.behaviours.walking.rules import WalkRules
from taskgaze.behaviours.walking.values import ValueTable
from taskgaze.errors import InputError
from taskgaze.scenario import Scenario, Stream
from taskgaze.worlds import WORLDS


def learn_values(
    scenario: Scenario, seed: int, on_learned: Callable[[int], None] = lambda _total: None
) -> dict[str, ValueTable]:
    """Return a table for each kind of walking behaviour in the scenario."""
    if scenario.world:
        WORLDS.configure(scenario.world, "world")  # a misspelt noise must not pass for the default
    walk = WalkRules.of(scenario.context(seed, Stream.AGENT))
    discounts = {
        choice.type: BEHAVIOURS.configure(choice, f"behaviours.{index}").settings.discount
        for index, choice in enumerate(scenario.behaviours)
        if choice.type in PROBLEMS
    }
    if not discounts:
        raise InputError(f"Only these behaviours have values to learn: {', '.join(PROBLEMS)}.")
    tables = {}
    for name, discount in discounts.items():
        tables[name] = learn(name, walk, discount, seed)
        on_learned(len(discounts))
    return tables
