"""A camera that is a ROS topic, raw or compressed, with its `camera_info`."""

import posixpath
from threading import Condition
from typing import Any

from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from taskgaze.cameras import CameraError, Capture, fit
from taskgaze.health import Health
from taskgaze.ros.calibration import Calibration
from taskgaze.ros.images import rgb_of
from taskgaze.ros.node import NEWEST_IN, TaskgazeNode
from taskgaze.ros.stamped_topic import StampedTopic

_OTHER_FOV = 0.15  # a calibrated field of view this far from the file's, as a share, is a mistake


class CalibrationTopic:
    """Keeps the calibration that is published beside an image topic, if there is one."""

    def __init__(self, node: TaskgazeNode, image_topic: str) -> None:
        resolved = node.resolve_topic_name(image_topic).removesuffix("/compressed")
        folder, name = posixpath.split(resolved)
        self.latest: Calibration | None = None
        self._node, self._rectified, self._numbers = node, "rect" in name, ""
        topic = posixpath.join(folder, "camera_info")
        node.create_subscription(CameraInfo, topic, self._receive, NEWEST_IN)

    def _receive(self, info: Any) -> None:
        shape = info.width, info.height, info.binning_x, info.binning_y, info.roi
        numbers = repr((info.k.tolist(), info.p.tolist(), info.d, info.distortion_model, shape))
        if numbers == self._numbers:
            return
        camera = self._node.scenario.camera
        try:
            self.latest = Calibration(info, camera.lens, self._rectified) if info.k[0] else None
        except CameraError as error:
            self._node.complain(str(error))
            return
        self._numbers = numbers
        if self.latest and abs(self.latest.hfov_deg / camera.hfov_deg - 1) > _OTHER_FOV:
            self._node.get_logger().warning(
                f"camera_info gives a field of view of {self.latest.hfov_deg:.0f}°, and the file "
                f"{camera.hfov_deg:g}°. Images are cut or padded; set camera.hfov_deg."
            )


class TopicFeed:
    """Keeps the newest image, as `CameraFeed` does. Only those that are taken get decoded.

    Attributes:
        arrivals: When images have come.
        size_px: The width and height in which the last one was published.
    """

    ended = False

    def __init__(self, node: TaskgazeNode, topic: str, calibration: CalibrationTopic) -> None:
        self.size_px: tuple[int, int] | None = None
        self._camera, self._calibration = node.scenario.camera, calibration
        self._newest: tuple[Any, float] | None = None
        self._changed = Condition()
        topics = [topic, f"{node.resolve_topic_name(topic)}/compressed"]
        self.arrivals = StampedTopic(node, topics, [Image, CompressedImage], self._receive)

    @property
    def health(self) -> Health:
        """Whether images are arriving, or why not."""
        source = self.arrivals.subscription
        may_be_lost = source.is_best_effort and not source.fault
        more = " If it is sending, raise net.core.rmem_max: see docs/ros.md." * may_be_lost
        return self.arrivals.health_of("images", f"Check the camera.{more}")

    def take(self, timeout_s: float) -> Capture | None:
        """Return the newest image not yet taken, as the file's lens sees it, at its ROS time."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest, timeout_s)
            newest, self._newest = self._newest, None
        if newest is None:
            return None
        rgb, calibration = rgb_of(newest[0]), self._calibration.latest
        self.size_px = rgb.shape[1], rgb.shape[0]
        straight = calibration.straighten(rgb) if calibration else fit(rgb, self._camera)
        return Capture(straight, newest[1])

    def pass_on(self, capture: Capture) -> None:
        """Do nothing: other nodes can read the topic themselves."""

    def _receive(self, message: Any, stamp_s: float) -> None:
        with self._changed:
            self._newest = message, stamp_s
            self._changed.notify()
