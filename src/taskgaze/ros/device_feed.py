"""A device, file or stream that the `camera` node reads itself, and shares on `image_raw`."""

from sensor_msgs.msg import CameraInfo, Image

from taskgaze.cameras import CameraFeed, Capture
from taskgaze.ros.calibration import camera_info
from taskgaze.ros.images import image_message
from taskgaze.ros.messages import header
from taskgaze.ros.node import NEWEST_OUT, TaskgazeNode


class DeviceFeed(CameraFeed):
    """A `CameraFeed` whose stamps are ROS's time."""

    def __init__(self, node: TaskgazeNode) -> None:
        super().__init__(camera := node.scenario.camera)
        self.size_px = camera.width_px, camera.height_px
        self._node = node
        self._image_out = node.create_publisher(Image, "image_raw", NEWEST_OUT)
        self._info_out = node.create_publisher(CameraInfo, "camera_info", NEWEST_OUT)

    def take(self, timeout_s: float) -> Capture | None:
        capture = super().take(timeout_s)
        return capture and Capture(capture.rgb, self._node.ros_time_of(capture.stamp_s))

    def pass_on(self, capture: Capture) -> None:
        """Publish the frame, if any other node wants it."""
        optical = header(capture.stamp_s, self._node.camera_frame)
        if self._image_out.get_subscription_count():
            self._image_out.publish(image_message(capture.rgb, optical))
        if self._info_out.get_subscription_count():
            self._info_out.publish(camera_info(self._node.scenario.camera.lens, optical))
