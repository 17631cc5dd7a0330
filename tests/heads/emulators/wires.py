"""Cables for emulated devices: a pseudo-terminal, or TCP or UDP on loopback.

A device has `receive(bytes) -> list[bytes]`, which is also polled with no bytes.
"""

import os
import select
import socket
import termios
import tty
from contextlib import suppress
from threading import Event, Thread

POLL_S = 0.01


class Wire:
    """Serves a device until it is unplugged. Each of `noise` and `delays_s` spoils one reply."""

    def __init__(self, device):
        self.device, self.noise, self.delays_s, self.heard = device, [], [], b""
        self._thread = None

    def plug(self):
        self._unplugged = Event()
        self._open()
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()
        return self

    def unplug(self):
        if self._thread:
            self._unplugged.set()
            self._thread.join()
            self._close()
            self._thread = None

    def _serve(self):
        while not self._unplugged.is_set():
            with suppress(ConnectionError):
                self.heard += (data := self._receive())
                for reply in self.device.receive(data):
                    if self.delays_s:
                        self._unplugged.wait(self.delays_s.pop())
                    if self.noise:
                        self._send(self.noise.pop())
                    self._send(reply)


def _ready(source):
    return bool(select.select([source], [], [], POLL_S)[0])


class SerialWire(Wire):
    """The device hears nothing unless the port is set to its baud rate."""

    def __init__(self, device, path, baud):
        super().__init__(device)
        self._path, self.port, self.baud = path, str(path), baud

    def _open(self):
        self._ours, self._theirs = os.openpty()
        tty.setraw(self._theirs)
        self._path.symlink_to(os.ttyname(self._theirs))

    def _close(self):
        self._path.unlink()
        os.close(self._ours)
        os.close(self._theirs)

    def _receive(self):
        data = os.read(self._ours, 4096) if _ready(self._ours) else b""
        return (
            data if termios.tcgetattr(self._ours)[5] == getattr(termios, f"B{self.baud}") else b""
        )

    def _send(self, data):
        os.write(self._ours, data)


class UdpWire(Wire):
    number = 0

    def _open(self):
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", self.number))
        self.number = self._socket.getsockname()[1]
        self.port = f"udp://127.0.0.1:{self.number}"

    def _close(self):
        self._socket.close()

    def _receive(self):
        if not _ready(self._socket):
            return b""
        data, self._peer = self._socket.recvfrom(4096)
        return data

    def _send(self, data):
        self._socket.sendto(data, self._peer)


class TcpWire(Wire):
    number = 0

    def _open(self):
        self._server, self._peer = socket.create_server(("127.0.0.1", self.number)), None
        self.number = self._server.getsockname()[1]
        self.port = f"tcp://127.0.0.1:{self.number}"

    def _close(self):
        self._hang_up()
        self._server.close()

    def _hang_up(self):
        if self._peer:
            self._peer.close()
        self._peer = None

    def _receive(self):
        if not _ready(self._peer or self._server):
            return b""
        if self._peer is None:
            self._peer = self._server.accept()[0]
            self._peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            return b""
        if not (data := self._peer.recv(4096)):
            self._hang_up()
        return data

    def _send(self, data):
        if self._peer:
            self._peer.sendall(data)
