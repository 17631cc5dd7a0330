"""Small JPEGs of the frames that were examined, for recordings and for viewers over a slow link."""

from array import array

from sensor_msgs.msg import CompressedImage

from taskgaze.arrays import Image
from taskgaze.recording.pictures import FORMAT, TOPIC, Thinner, to_jpeg
from taskgaze.ros.messages import header
from taskgaze.ros.node import TaskgazeNode


class Previews:
    """Publishes a few frames a second, and costs nothing while nobody listens."""

    def __init__(self, node: TaskgazeNode) -> None:
        self._frame_id, self._thinner = node.camera_frame, Thinner()
        self._publisher = node.create_publisher(CompressedImage, TOPIC, node.qos_out)

    def offer(self, rgb: Image, stamp_s: float) -> None:
        """Publish the frame if it is wanted."""
        if self._publisher.get_subscription_count() and self._thinner.keeps(stamp_s):
            message = CompressedImage(header=header(stamp_s, self._frame_id), format=FORMAT)
            message.data = array("B", to_jpeg(rgb))
            self._publisher.publish(message)
