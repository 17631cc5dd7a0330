"""Behaviours keep a belief each, and say what they stand to lose by not looking."""

from taskgaze.behaviours.gaussian import GaussianStakes
from taskgaze.behaviours.protocols import Acts, Behaviour, BehaviourSettings, Stakes, Tracks
from taskgaze.plugins import Registry

__all__ = [
    "BEHAVIOURS",
    "Acts",
    "Behaviour",
    "BehaviourSettings",
    "GaussianStakes",
    "Stakes",
    "Tracks",
]

BEHAVIOURS: Registry[Behaviour] = Registry(
    "behaviour",
    "taskgaze.behaviours",
    {
        "explore": "taskgaze.behaviours.watching.explore:Explore",
        "hand": "taskgaze.behaviours.kitchen.hand:Hand",
        "kerb": "taskgaze.behaviours.crossing.kerb:Kerb",
        "litter": "taskgaze.behaviours.walking.litter:Litter",
        "look_at": "taskgaze.behaviours.watching.look_at:LookAt",
        "notice": "taskgaze.behaviours.notice:Notice",
        "obstacles": "taskgaze.behaviours.walking.obstacles:Obstacles",
        "pavement": "taskgaze.behaviours.walking.pavement:Pavement",
        "remember": "taskgaze.behaviours.kitchen.remember:Remember",
        "revisit": "taskgaze.behaviours.watching.revisit:Revisit",
        "search": "taskgaze.behaviours.search:Search",
        "signal": "taskgaze.behaviours.crossing.signal:Signal",
        "survey": "taskgaze.behaviours.kitchen.survey:Survey",
        "track": "taskgaze.behaviours.watching.track:TrackObjects",
    },
    default_settings=BehaviourSettings,
)
