"""The ceiling: an agent that never has to look."""

from taskgaze.arbiters.most_to_gain import MostToGain


class Oracle(MostToGain):
    """Has a simulated world report the true state within sight, all round, at every step.

    The behaviours, their values and their range of sight are everyone else's.
    """

    needs_truth = True
