"""Arbiters choose each look from the behaviours' stakes, and from nothing else."""

from taskgaze.arbiters.protocols import Arbiter, HeadModel, Look
from taskgaze.plugins import Registry

__all__ = ["ARBITERS", "Arbiter", "HeadModel", "Look"]

ARBITERS: Registry[Arbiter] = Registry(
    "arbiter",
    "taskgaze.arbiters",
    {
        "fixed-priority": "taskgaze.arbiters.fixed_priority:FixedPriority",
        "floor": "taskgaze.arbiters.floor:Floor",
        "lookahead": "taskgaze.arbiters.lookahead.arbiter:Lookahead",
        "most-to-gain": "taskgaze.arbiters.most_to_gain:MostToGain",
        "oracle": "taskgaze.arbiters.oracle:Oracle",
        "patrol": "taskgaze.arbiters.patrol:Patrol",
        "random": "taskgaze.arbiters.random:Random",
        "raster": "taskgaze.arbiters.raster:Raster",
        "round-robin": "taskgaze.arbiters.round_robin:RoundRobin",
        "schedule": "taskgaze.arbiters.schedule:Schedule",
        "uncertainty": "taskgaze.arbiters.uncertainty:Uncertainty",
    },
)
