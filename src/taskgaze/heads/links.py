"""Byte links to a head: a serial port, TCP or UDP, with failures that name their cause."""

import errno
import os
import socket
from contextlib import suppress
from typing import Protocol
from urllib.parse import urlsplit

from taskgaze.errors import needs_extra
from taskgaze.heads.protocols import HeadError

CONNECT_TIMEOUT_S = 2.0
POLL_S = 0.005
MAX_READ_BYTES = 4096


class Link(Protocol):
    """An open connection."""

    def write(self, data: bytes) -> None:
        """Send."""

    def read(self, wait: bool = True) -> bytes:
        """Return what has arrived (one datagram, for UDP); `wait` allows it a few milliseconds."""

    def close(self) -> None:
        """Disconnect."""


def open_link(port: str, baud: int, udp_reply_port: int = 0) -> Link:
    """Open `tcp://HOST:PORT`, `udp://HOST:PORT` or a serial port."""
    return _SocketLink(port, udp_reply_port) if "://" in port else _SerialLink(port, baud)


def check_port(port: str) -> str:
    """Refuse a network address that is not complete. For use in a settings model."""
    if "://" in port:
        address = urlsplit(port)
        if address.scheme not in ("tcp", "udp") or not (address.hostname and address.port):
            raise ValueError("give a serial port, tcp://HOST:PORT or udp://HOST:PORT")
    return port


class _SerialLink:
    def __init__(self, port: str, baud: int) -> None:
        with needs_extra("serial", "A head on a serial port"):
            import serial

        try:
            self._port = serial.Serial(port, baud, timeout=POLL_S, write_timeout=1, exclusive=True)
        except serial.SerialException as error:
            raise HeadError(_why_not_open(port, error)) from error
        # USB adapters otherwise sit on each reply for 16 ms. Not every port or system has this.
        with suppress(AttributeError, NotImplementedError, ValueError):
            self._port.set_low_latency_mode(True)

    def write(self, data: bytes) -> None:
        self._port.write(data)

    def read(self, wait: bool = True) -> bytes:
        return bytes(self._port.read(self._port.in_waiting or int(wait)))

    def close(self) -> None:
        self._port.close()


def _why_not_open(port: str, error: OSError) -> str:
    from serial.tools.list_ports import comports

    if error.errno == errno.EACCES:
        return f"No permission to use {port}. Run `sudo usermod -aG dialout $USER`; log in again."
    # Windows gives no number, and words a port in use as a matter of permission.
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return f"{port} is in use by another program. Close that one first."
    problem = "is not a serial port" if os.path.exists(port) else "does not exist"  # noqa: PTH110
    present = ", ".join(sorted(each.device for each in comports())) or "none"
    return f"The port {port} {problem}. Check the cable and head.driver.port. Found: {present}."


class _SocketLink:
    def __init__(self, url: str, udp_reply_port: int) -> None:
        address, self._url = urlsplit(url), url
        is_tcp = address.scheme == "tcp"
        self._socket = socket.socket(type=socket.SOCK_STREAM if is_tcp else socket.SOCK_DGRAM)
        self._socket.settimeout(CONNECT_TIMEOUT_S)
        try:
            if is_tcp:
                self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            elif udp_reply_port:
                # Several cameras can share the port: each socket hears only its own.
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
                self._socket.bind(("", udp_reply_port))
            self._socket.connect((address.hostname, address.port))
        except OSError as error:
            self.close()
            raise self._failure(error) from error

    def write(self, data: bytes) -> None:
        self._socket.settimeout(CONNECT_TIMEOUT_S)
        try:
            self._socket.sendall(data)
        except OSError as error:
            raise self._failure(error) from error

    def read(self, wait: bool = True) -> bytes:
        self._socket.settimeout(POLL_S if wait else 0)
        try:
            data = self._socket.recv(MAX_READ_BYTES)
        except (TimeoutError, BlockingIOError):
            return b""
        except OSError as error:
            raise self._failure(error) from error
        if not data and self._socket.type == socket.SOCK_STREAM:
            raise self._failure(ConnectionError("it closed the connection"))
        return data

    def close(self) -> None:
        self._socket.close()

    def _failure(self, error: OSError) -> HeadError:
        cause = error.strerror or error
        return HeadError(f"{self._url}: {cause}. Check the address, the power and the network.")
