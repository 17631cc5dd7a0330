"""The `gaze_controller` node: `GazeController.step`, with whatever other nodes have to add."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from taskgaze.cameras import Arrivals
from taskgaze.controller import GazeController
from taskgaze.experiments.warm_up import warm_up
from taskgaze.health import Health
from taskgaze.records import Gaze, Observation
from taskgaze.ros import lifeline
from taskgaze.ros.find import FindServer
from taskgaze.ros.histories import BaseHistory
from taskgaze.ros.importances import Importances
from taskgaze.ros.interfaces import Peaks, TrackArray
from taskgaze.ros.look_at import LookAtServer
from taskgaze.ros.markers import Markers
from taskgaze.ros.node import TaskgazeNode
from taskgaze.ros.recording import start_recording
from taskgaze.ros.task_states import TaskStates


class GazeControllerNode(TaskgazeNode):
    """Answers each observation with a decision.

    All that it is told goes into the observation first, so that a recording replays exactly.
    """

    def start(self) -> None:
        self._controller = GazeController(self.scenario, self.seed, self.episode)
        if not self.lockstep:
            warm_up(self.scenario)
        self._send_gaze = self.sender(Gaze, "gaze")
        self._send_tracks = self.sender(TrackArray, "tracks", only_if_heard=True)
        self._markers, self._recorder = Markers(self), start_recording(self)
        self._importances = Importances(self, self._controller.importances)
        self._base = None if self.lockstep else BaseHistory(self)  # a tick has its own, exact
        self._look_at = LookAtServer(self, self._base)
        self._find = FindServer(self)
        self._arrivals, self._step_s = Arrivals(self.scenario.camera.rate_hz), 0.0
        self._gaze: Gaze | None = None
        # Fields of the next observation, from nodes other than the camera.
        self._news: dict[str, Any] = {}
        if not self.lockstep:
            self.listen(Peaks, "priority_peaks", lambda found: self._news.update(peaks=found.peaks))
        self.listen(Observation, "observation", TaskStates(self, self._decide).join)

    def health(self) -> Health:
        if self.lockstep:
            return super().health()
        return self._arrivals.health_given("No observations arrive. See the camera node.")

    def figures(self) -> Mapping[str, object]:
        gaze = self._gaze
        decision = {"winner": gaze.winner, "reason": gaze.reason} if gaze else {}
        return {**decision, "step_ms": f"{self._step_s * 1e3:.2f}"}

    def _decide(self, seen: Observation) -> None:
        self._arrivals.note_arrival()
        if self._gaze and seen.stamp_s == self._gaze.stamp_s and not self.lockstep:
            self._send_gaze(self._gaze)  # the camera is keeping the head's goal alive
            return
        started_s = time.monotonic()
        news, self._news = self._news, {}
        odometry = seen.odometry or (self._base.at(seen.stamp_s) if self._base else None)
        seen = replace(seen, odometry=odometry, **news)
        seen = replace(
            seen,
            importances={**seen.importances, **self._importances.take_changes()},
            requests=[*seen.requests, *self._look_at.requests(seen)],
            searches=[*seen.searches, *self._find.searches()],
        )
        self._gaze = gaze = self._controller.step(seen)
        self._send_gaze(gaze)
        self._step_s = time.monotonic() - started_s
        if self._recorder:
            self._recorder.add(seen, gaze)
        self._look_at.report(gaze.requests)
        self._find.report(gaze.searches)
        self._send_tracks(TrackArray(gaze.stamp_s, gaze.tracks))
        self._markers.show(gaze)
        lifeline.tell_decision(gaze)
