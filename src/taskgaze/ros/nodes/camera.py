"""The `camera` node: images, and where the head pointed for each, in; observations out."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from sensor_msgs.msg import Image

from taskgaze.health import Health
from taskgaze.records import Observation
from taskgaze.ros.images import rgb_of
from taskgaze.ros.interfaces import Tick
from taskgaze.ros.live_camera import LiveCamera
from taskgaze.ros.node import LATCHED, TaskgazeNode
from taskgaze.ros.previews import Previews
from taskgaze.routines.perception import Perception
from taskgaze.scenario import Stream


class CameraNode(TaskgazeNode):
    """Runs the file's routines: on every tick in lockstep, and on the newest frame on a robot."""

    def start(self) -> None:
        self._robot = self.scenario.context(self.seed, Stream.AGENT, self.episode)
        self._live = None if self.lockstep else LiveCamera(self, self._robot)
        if self.lockstep:
            self._start_simulated()

    def run(self) -> None:
        if self._live:
            self._live.run()
        else:
            super().run()

    def health(self) -> Health:
        return self._live.health() if self._live else super().health()

    def figures(self) -> Mapping[str, object]:
        return self._live.figures() if self._live else {}

    def _start_simulated(self) -> None:
        self._send, self._previews = self.sender(Observation, "observation"), Previews(self)
        self._perception: Perception | None = None  # only worlds that show images need one
        self._ticks: deque[Tick] = deque()
        self._images: deque[Any] = deque()
        self.listen(Tick, "tick", self._ticks.append, then=self._answer)
        self.create_subscription(Image, "image_raw", self._receive_image, LATCHED)

    def _receive_image(self, message: Any) -> None:
        self._images.append(message)
        self._answer()

    def _answer(self) -> None:
        if self._ticks and not self._ticks[0].has_image:
            self._send(self._ticks.popleft().sensed)
        elif self._ticks and self._images:
            frame = self._ticks.popleft().frame(rgb_of(self._images.popleft()))
            self._perception = self._perception or Perception(self._robot)
            self._send(self._perception.observe(frame))
            self._previews.offer(frame.rgb, frame.stamp_s)
