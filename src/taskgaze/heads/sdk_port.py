"""A `Link` in the form that the Dynamixel and Feetech SDKs' packet handlers expect of a port."""

import time
from collections.abc import Sequence

from taskgaze.heads.links import Link

GIVE_UP_S = 0.5  # past the time-out


class SdkPort:
    """Stands in for their `PortHandler`, which spins a core and never gives up on endless noise."""

    def __init__(self, link: Link, timeout_s: float) -> None:
        self.is_using = False
        self._link, self._timeout_s = link, timeout_s
        self._unread = b""
        self._deadline_s = 0.0
        self._came_up_empty = False

    def clearPort(self) -> None:  # noqa: N802
        self._link.read(wait=False)
        self._unread = b""

    def writePort(self, packet: Sequence[int]) -> int:  # noqa: N802
        self._link.write(bytes(packet))
        return len(packet)

    def readPort(self, length: int) -> bytes:  # noqa: N802
        if len(self._unread) < length and time.monotonic() < self._deadline_s + GIVE_UP_S:
            self._unread += self._link.read()
        data, self._unread = self._unread[:length], self._unread[length:]
        self._came_up_empty = not data
        return data

    def setPacketTimeout(self, _packet_length: int) -> None:  # noqa: N802
        self._deadline_s = time.monotonic() + self._timeout_s

    def isPacketTimeout(self) -> bool:  # noqa: N802
        return self._came_up_empty and time.monotonic() > self._deadline_s
