"""Getting the controller's compiled code ready before a real camera starts."""

from taskgaze.controller import GazeController
from taskgaze.records import Detection, Observation
from taskgaze.scenario import Scenario

_COUNTS = (0, 1, 2, 2, 2, 2, 0, 0)  # of each label: they are found, confirmed and missed


def warm_up(scenario: Scenario) -> None:
    """Step a spare controller. Else the first person to walk in would stall it for seconds."""
    spare, camera = GazeController(scenario), scenario.camera
    for step, count in enumerate(_COUNTS):
        detections = [
            Detection(label=label, u_px=camera.width_px * (1 + n) / 3, v_px=camera.height_px / 2)
            for label in spare.context.labels
            for n in range(count)
        ]
        spare.step(Observation(stamp_s=step / 10, detections=detections))
