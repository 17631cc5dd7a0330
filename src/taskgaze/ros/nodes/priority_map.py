"""The `priority_map` node: images in; maps and their peaks out, at whatever rate the model has."""

import time
from collections.abc import Mapping

from sensor_msgs.msg import Image

from taskgaze.cameras import Capture, SourceKind, kind_of
from taskgaze.errors import TaskgazeError
from taskgaze.geometry.view import View
from taskgaze.health import Health, Level
from taskgaze.priority import PriorityMap
from taskgaze.priority.grids import as_density
from taskgaze.priority.peaks import find_peaks
from taskgaze.records import Odometry
from taskgaze.ros.histories import BaseHistory, history_if_turning
from taskgaze.ros.images import image_message
from taskgaze.ros.interfaces import Peaks
from taskgaze.ros.map_choice import MapChoice
from taskgaze.ros.messages import header
from taskgaze.ros.node import TaskgazeNode
from taskgaze.ros.topic_feed import CalibrationTopic, TopicFeed


class PriorityMapNode(TaskgazeNode):
    """Maps the newest frame in a thread. Nothing waits for it; a slow model drops frames."""

    def start(self) -> None:
        source = self.scenario.camera.source
        is_topic = source is not None and kind_of(source) is SourceKind.TOPIC
        topic = str(source) if is_topic else "image_raw"
        self._feed = TopicFeed(self, topic, CalibrationTopic(self, topic))
        self._choice = MapChoice(self)
        self._head, self._base = history_if_turning(self), BaseHistory(self)
        self._odometry = Odometry()
        self._maps = self.create_publisher(Image, "priority_map", self.qos_out)
        self._send_peaks = self.sender(Peaks, "priority_peaks")
        self._count, self._map_s, self._pose_is_known = 0, 0.0, True

    def run(self) -> None:
        self.spin_beside(self._take_frames)

    def health(self) -> Health:
        if self._feed.health.level is not Level.OK:
            return self._feed.health
        if self._head and not self._pose_is_known:
            return Health(Level.WARN, f"No peaks are sent. {self._head.why_unknown()}")
        return self._choice.health()

    def figures(self) -> Mapping[str, object]:
        model = self._choice.request.name
        return {"model": model, "maps": self._count, "map_ms": f"{self._map_s * 1e3:.1f}"}

    def _take_frames(self) -> None:
        while not self.stopping.is_set():
            priority = self._choice.loaded()
            try:
                capture = self._feed.take(0.1)
                if priority and capture:
                    self._map(priority, capture)
            except TaskgazeError as error:
                self.complain(str(error))

    def _map(self, priority: PriorityMap, capture: Capture) -> None:
        started_s, view = time.monotonic(), self._view(capture.stamp_s)
        self._pose_is_known = view is not None
        evidence = priority.next_frame(capture.rgb, view)
        if view:
            self._send_peaks(Peaks(capture.stamp_s, find_peaks(evidence, view)))
        if self._maps.get_subscription_count():
            density = as_density(evidence, capture.rgb.shape)
            stamped = header(capture.stamp_s, self.camera_frame)
            self._maps.publish(image_message(density, stamped, "32FC1"))
        self._count, self._map_s = self._count + 1, time.monotonic() - started_s

    def _view(self, stamp_s: float) -> View | None:
        pose_rad = self._head.at(stamp_s) if self._head else self.scenario.head.clamp(0.0, 0.0)
        self._odometry = self._base.at(stamp_s) or self._odometry
        lens = self.scenario.camera.lens
        return View(lens, *pose_rad, odometry=self._odometry) if pose_rad else None
