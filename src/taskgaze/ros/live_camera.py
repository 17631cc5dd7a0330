"""The `camera` node on a robot. Routines run in a thread, so a slow one holds up no poses."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace

from taskgaze.cameras import CameraError, Capture, SourceKind, kind_of
from taskgaze.health import Health, Level
from taskgaze.records import Detection, Observation
from taskgaze.robot import Context
from taskgaze.ros import lifeline
from taskgaze.ros.detections import DetectionTopic
from taskgaze.ros.device_feed import DeviceFeed
from taskgaze.ros.histories import history_if_turning
from taskgaze.ros.keep_alive import KeepAlive
from taskgaze.ros.node import TaskgazeNode
from taskgaze.ros.previews import Previews
from taskgaze.ros.topic_feed import CalibrationTopic, TopicFeed
from taskgaze.routines import Frame
from taskgaze.routines.outside import outside_settings
from taskgaze.routines.perception import Perception, warn_if_blind

_LISTENER_S = 120.0
_KEPT_FRAMES = 30  # for the routines, until an outside detector's answer names one of them


class LiveCamera:
    """Examines the newest frame, or takes an outside detector's word for what it holds."""

    def __init__(self, node: TaskgazeNode, context: Context) -> None:
        camera, head = context.camera, context.head
        self._node, self._rest_rad = node, head.clamp(0.0, 0.0)
        self._poses = history_if_turning(node)
        warn_if_blind(context)
        outside = outside_settings(camera)
        own = camera.model_copy(update={"detector": None}) if outside else camera
        own = own.model_copy(update={"priority": None})  # that is the priority_map node's work
        self._perception = Perception(replace(context, camera=own))
        self._feed: DeviceFeed | TopicFeed | None = None
        calibration = None
        if camera.source is None or kind_of(camera.source) is SourceKind.TOPIC:
            topic = str(camera.source or "image_raw")
            calibration = CalibrationTopic(node, topic)
            if camera.source or camera.routines or not outside:
                self._feed = TopicFeed(node, topic, calibration)
        else:
            self._feed = DeviceFeed(node)
        self._outside = None
        if outside:
            self._outside = DetectionTopic(
                node, outside, calibration, self._image_size_px, self._observe_outside
            )
        self._recent: deque[Capture] = deque(maxlen=_KEPT_FRAMES)
        self._parts = [part for part in (self._feed, self._outside) if part]
        self._sender, self._previews = KeepAlive(node, self._parts[0].arrivals), Previews(node)
        self._pose_is_known, self._count, self._age_s = True, 0, 0.0

    def run(self) -> None:
        """Work until the node is told to stop."""
        if isinstance(self._feed, DeviceFeed):
            if kind_of(str(self._node.scenario.camera.source)) is SourceKind.FILE:
                self._node.spin_until(self._sender.is_heard, _LISTENER_S)  # a video plays but once
            self._node.resources.enter_context(self._feed)
        self._node.spin_beside(self._take_frames)

    def health(self) -> Health:
        """Return the first cause of trouble along the way from the lens to the observation."""
        parts = [part.health for part in self._parts]
        if self._poses and not self._pose_is_known:
            parts.append(
                Health(Level.ERROR if self._count else Level.WARN, self._poses.why_unknown())
            )
        return next((part for part in parts if part.level is not Level.OK), parts[0])

    def figures(self) -> Mapping[str, object]:
        """Return how many observations went out, and how old the last one was by then."""
        return {"observations": self._count, "age_ms": f"{self._age_s * 1e3:.1f}"}

    def _take_frames(self) -> None:
        while self._feed and not self._node.stopping.is_set():
            try:
                capture = self._feed.take(0.1)
            except CameraError as error:
                self._node.complain(str(error))
                continue
            if capture is None:
                if self._feed.ended:
                    lifeline.tell(summary={})
                    break
                continue
            if self._outside:
                self._recent.append(capture)
            else:
                self._observe(capture.stamp_s, capture)
            self._feed.pass_on(capture)
            self._previews.offer(capture.rgb, capture.stamp_s)
        self._node.stopping.wait()

    def _observe_outside(self, stamp_s: float, detections: list[Detection]) -> None:
        same = (each for each in list(self._recent) if abs(each.stamp_s - stamp_s) < 1e-3)
        self._observe(stamp_s, next(same, None), detections)

    def _observe(
        self, stamp_s: float, capture: Capture | None, outside: list[Detection] | None = None
    ) -> None:
        pose_rad = self._poses.at(stamp_s, wait=outside is None) if self._poses else self._rest_rad
        self._pose_is_known = pose_rad is not None
        if pose_rad is None:
            return
        if capture:
            seen = self._perception.observe(Frame(capture.rgb, stamp_s, *pose_rad))
        else:
            seen = Observation(stamp_s=stamp_s, pan_rad=pose_rad[0], tilt_rad=pose_rad[1])
        if outside is not None:
            seen = replace(seen, detections=[*outside, *(seen.detections or ())])
        self._sender.send(seen)
        self._count, self._age_s = self._count + 1, self._node.now_s() - stamp_s

    def _image_size_px(self) -> tuple[int, int] | None:
        return self._feed.size_px if self._feed else None
