"""Visual routines: each turns an image into one kind of measurement or detection."""

from taskgaze.plugins import Registry
from taskgaze.routines.protocols import Findings, Frame, Routine

__all__ = ["ROUTINES", "Findings", "Frame", "Routine"]

ROUTINES: Registry[Routine] = Registry(
    "routine",
    "taskgaze.routines",
    {
        "aruco": "taskgaze.routines.detectors.aruco:ArucoDetector",
        "colour": "taskgaze.routines.detectors.colour:ColourDetector",
        "crossing": "taskgaze.routines.crossing:CrossingRoutine",
        "face": "taskgaze.routines.detectors.face:FaceDetector",
        "open-vocabulary": "taskgaze.routines.detectors.open_vocabulary:OpenVocabularyDetector",
        "outside": "taskgaze.routines.outside:OutsideDetector",
        "person": "taskgaze.routines.detectors.person:PersonDetector",
        "litter": "taskgaze.routines.litter:LitterRoutine",
        "obstacles": "taskgaze.routines.obstacles:ObstacleRoutine",
        "tabletop": "taskgaze.routines.kitchen.places:TabletopRoutine",
        "pavement": "taskgaze.routines.pavement:PavementRoutine",
    },
)
