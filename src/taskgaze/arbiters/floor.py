"""The floor for regret: an agent that never has to choose between looks."""

from taskgaze.arbiters.most_to_gain import MostToGain


class Floor(MostToGain):
    """Has a simulated world give every behaviour its noisy look at every step.

    What it loses to the oracle is the price of noise, which no choice of looks wins back.
    """

    needs_every_look = True
