"""Simulated worlds: they hold the truth, show the agent only what it senses, and keep score."""

from taskgaze.plugins import Registry
from taskgaze.worlds.protocols import Chart, Command, Mode, Step, World

__all__ = ["WORLDS", "Chart", "Command", "Mode", "Step", "World"]

WORLDS: Registry[World] = Registry(
    "world",
    "taskgaze.worlds",
    {
        "sandwich": "taskgaze.worlds.sandwich.world:Sandwich",
        "search": "taskgaze.worlds.search.world:SearchWorld",
        "walk": "taskgaze.worlds.walk.rendered:RenderedWalk",
        "walk-crossing": "taskgaze.worlds.walk.crossing:CrossingWalk",
        "walk-paper": "taskgaze.worlds.walk.paper:PaperWalk",
        "watch": "taskgaze.worlds.watch.world:Watch",
    },
)
