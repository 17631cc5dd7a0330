"""Simulated worlds: they hold the truth, show the agent only what it senses, and keep score."""

from taskgaze.plugins import Registry
from taskgaze.worlds.protocols import Chart, Command, Mode, Step, World

__all__ = ["WORLDS", "Chart", "Command", "Mode", "Step", "World"]

WORLDS: Registry[World] = Registry(
    "world",
    "taskgaze.worlds",
    {
        "search": "taskgaze.worlds.search.world:SearchWorld",
        "walk": "taskgaze.worlds.walk.rendered:RenderedWalk",
        "walk-paper": "taskgaze.worlds.walk.paper:PaperWalk",
        "watch": "taskgaze.worlds.watch.world:Watch",
    },
)
