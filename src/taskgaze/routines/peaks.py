"""The priority map's peaks, for a robot or a simulation that has no `priority_map` node."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from taskgaze.arrays import Image
from taskgaze.geometry.view import View
from taskgaze.priority.peaks import find_peaks
from taskgaze.priority.request import MapRequest
from taskgaze.records import Peak
from taskgaze.robot import Context
from taskgaze.routines.protocols import Findings


class PeakRoutine:
    """Maps every frame of a simulation, which waits.

    A robot does not wait: a thread maps whichever frames it has time for, and the peaks join a
    later observation.
    """

    def __init__(self, request: MapRequest, context: Context) -> None:
        self._priority = request.priority
        self._worker = None if context.simulated else ThreadPoolExecutor(1, "priority")
        self._pending: Future[Sequence[Peak]] | None = None

    def measure(self, rgb: Image, view: View) -> Findings:
        if self._worker is None:
            return Findings(peaks=self._peaks(rgb, view))
        if self._pending and not self._pending.done():
            return Findings()
        finished, self._pending = self._pending, self._worker.submit(self._peaks, rgb, view)
        return Findings(peaks=finished.result() if finished else None)

    def _peaks(self, rgb: Image, view: View) -> Sequence[Peak]:
        return find_peaks(self._priority.next_frame(rgb, view), view)
