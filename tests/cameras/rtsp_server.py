"""An RTSP camera on loopback (RFC 2326), sending H.264 in RTP over the same connection."""

import base64
import re
import socket
import struct
import time
from contextlib import suppress
from fractions import Fraction
from itertools import count
from threading import Thread

import av

PASSWORD = "p@ss/w#rd"
SDP = "v=0\r\ns=camera\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\n"


class RtspCamera:
    def __init__(self, picture):
        self.picture, self.plugged_in = picture, True
        self._server = socket.create_server(("127.0.0.1", 0))
        self.place = f"127.0.0.1:{self._server.getsockname()[1]}/main"
        self.address = f"rtsp://admin:{PASSWORD}@{self.place}"
        Thread(target=self._serve, daemon=True).start()

    def close(self):
        self.plugged_in = False
        self._server.shutdown(socket.SHUT_RDWR)
        self._server.close()

    def _serve(self):
        with suppress(OSError):
            while True:
                peer = self._server.accept()[0]
                with peer, suppress(OSError):
                    if self.plugged_in and self._negotiate(peer):
                        self._play(peer)

    def _negotiate(self, peer):
        login = base64.b64encode(f"admin:{PASSWORD}".encode()).decode()
        while request := peer.recv(4096).decode():
            status, body = "200 OK", SDP if request.startswith("DESCRIBE") else ""
            headers = "Session: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1"
            if login not in request:
                status, headers, body = "401 Unauthorized", 'WWW-Authenticate: Basic realm="a"', ""
            number = re.search(r"CSeq: \d+", request)[0]
            head = f"RTSP/1.0 {status}\r\n{number}\r\n{headers}\r\nContent-Length: {len(body)}"
            peer.sendall(f"{head}\r\n\r\n{body}".encode())
            if request.startswith("PLAY"):
                return True
        return False

    def _play(self, peer):
        encoder, numbers = av.CodecContext.create("h264", "w"), count()
        encoder.height, encoder.width = self.picture().shape[:2]
        encoder.pix_fmt, encoder.time_base = "yuv420p", Fraction(1, 30)
        encoder.options = {"tune": "zerolatency", "preset": "ultrafast"}
        for index in count():
            if not self.plugged_in:
                return
            for packet in encoder.encode(av.VideoFrame.from_ndarray(self.picture(), "rgb24")):
                units = re.split(b"\0?\0\0\1", bytes(packet))[1:]
                for unit in units:
                    kind = 96 | 0x80 * (unit is units[-1])
                    rtp = struct.pack(">BBHII", 0x80, kind, next(numbers), index * 3000, 1) + unit
                    peer.sendall(struct.pack(">cBH", b"$", 0, len(rtp)) + rtp)
            time.sleep(1 / 30)
