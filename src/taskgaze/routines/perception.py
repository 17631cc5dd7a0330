"""Running a robot's routines on a frame."""

import logging
from collections.abc import Sequence

from taskgaze.geometry.view import View
from taskgaze.heap import keep_freed_memory
from taskgaze.plugins import Configured
from taskgaze.priority.request import requested_map
from taskgaze.records import Detection, Measurement, Observation, Odometry, Peak
from taskgaze.robot import CameraSettings, Context
from taskgaze.routines import ROUTINES, Frame, Routine
from taskgaze.routines.peaks import PeakRoutine

_log = logging.getLogger(__name__)


def configure_routines(camera: CameraSettings) -> list[Configured[Routine]]:
    """Check the settings of the camera's routines and detector, without loading any model."""
    sections = {f"camera.routines.{index}": each for index, each in enumerate(camera.routines)}
    if camera.detector:
        sections["camera.detector"] = camera.detector
    routines = [ROUTINES.configure(choice, section) for section, choice in sections.items()]
    if camera.priority:
        routines.append(Configured(PeakRoutine, requested_map(camera.priority)))
    return routines


def warn_if_blind(context: Context) -> None:
    """Say so if a real robot tracks something that nothing will detect."""
    if context.labels and not context.camera.detector:
        _log.warning("camera.detector is not set, so no %s will be seen.", context.labels[0])


class Perception:
    """Turns frames into observations. Every routine runs on every frame, whoever won the look."""

    def __init__(self, context: Context) -> None:
        self._lens = context.camera.lens
        self._height_m = context.head.height_m
        self._context = context
        keep_freed_memory()
        # A world's first frame tells whether it stands in for the detector.
        self._routines = None if context.simulated else self._build(context.camera)

    def _build(self, camera: CameraSettings) -> list[Routine]:
        return [each.build(self._context) for each in configure_routines(camera)]

    def observe(self, frame: Frame) -> Observation:
        """Examine one frame."""
        if self._routines is None:
            without = {} if frame.detections is None else {"detector": None}
            self._routines = self._build(self._context.camera.model_copy(update=without))
        odometry = frame.odometry or Odometry()
        view = View(self._lens, frame.pan_rad, frame.tilt_rad, self._height_m, odometry)
        detections: Sequence[Detection] | None = frame.detections
        measurements: dict[str, Sequence[Measurement]] = {}
        peaks: Sequence[Peak] | None = None
        for routine in self._routines:
            found = routine.measure(frame.rgb, view)
            measurements.update(found.measurements)
            peaks = peaks if found.peaks is None else found.peaks
            if found.detections is not None:
                detections = [*(detections or ()), *found.detections]
        return Observation(
            stamp_s=frame.stamp_s,
            pan_rad=frame.pan_rad,
            tilt_rad=frame.tilt_rad,
            detections=detections,
            measurements=measurements,
            odometry=frame.odometry,
            joints=frame.joints,
            task_evidence=frame.task_evidence,
            searches=frame.searches,
            peaks=peaks,
        )
