"""Behaviours keep a belief each, and say what they stand to lose by not looking."""

from taskgaze.behaviours.protocols import Acts, Behaviour, BehaviourSettings, Stakes, Tracks
from taskgaze.plugins import Registry

__all__ = ["BEHAVIOURS", "Acts", "Behaviour", "BehaviourSettings", "Stakes", "Tracks"]

BEHAVIOURS: Registry[Behaviour] = Registry(
    "behaviour",
    "taskgaze.behaviours",
    {
        "litter": "taskgaze.behaviours.walking.litter:Litter",
        "obstacles": "taskgaze.behaviours.walking.obstacles:Obstacles",
        "pavement": "taskgaze.behaviours.walking.pavement:Pavement",
    },
    default_settings=BehaviourSettings,
)
