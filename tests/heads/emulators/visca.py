"""A VISCA camera, written from Sony's manuals. A move sent during another one is refused."""

from tests.heads.emulators.motor import Motor


def spread(value, count):
    return bytes.fromhex("".join(f"0{digit}" for digit in f"{round(value) % 16**count:0{count}x}"))


def gather(nibbles):
    value = sum(nibble * 16**place for place, nibble in enumerate(reversed(nibbles)))
    return value if value < 16 ** len(nibbles) / 2 else value - 16 ** len(nibbles)


class Visca:
    def __init__(self, pan_nibbles=4):
        self.motors, self.pan_nibbles = [Motor(14.4), Motor(14.4)], pan_nibbles
        self.refusals, self.completes = 0, True
        self._moving, self._unfinished = False, b""

    def receive(self, data):
        replies = []
        if self._moving and all(motor.position == motor.goal for motor in self.motors):
            self._moving, replies = False, ["9051ff"] * self.completes
        *packets, self._unfinished = (self._unfinished + data).split(b"\xff")
        for packet in packets:
            replies += self._answer(packet)
        return [bytes.fromhex(reply) for reply in replies]

    def _answer(self, packet):
        pan, tilt = self.motors
        if packet.hex() == "81090612":
            angles = spread(pan.position, self.pan_nibbles) + spread(tilt.position, 4)
            return [f"9050{angles.hex()}ff"]
        if packet[:4].hex() == "81010601" and packet[6:] == b"\x03\x03":
            for motor in self.motors:
                motor.change(goal=motor.position)
            return ["9042ff", "9052ff"]
        if packet[:4].hex() != "81010602" or len(packet) != 10 + self.pan_nibbles:
            return ["906002ff"]
        if not (1 <= packet[4] <= 0x18 and (1 <= packet[5] <= 0x14) == (self.pan_nibbles == 4)):
            return ["906002ff"]
        if self._moving:
            self.refusals += 1
            return ["906141ff"]
        pan.change(goal=gather(packet[6:-4]))
        tilt.change(goal=gather(packet[-4:]))
        self._moving = True
        return ["9041ff"]


class SonyFrames:
    """VISCA over IP. A sequence number must be above the last, until it is reset."""

    def __init__(self, camera):
        self.camera, self.motors, self.last = camera, camera.motors, 1000

    def receive(self, datagram):
        kind, number, payload = (
            datagram[:2].hex(),
            int.from_bytes(datagram[4:8], "big"),
            datagram[8:],
        )
        if kind == "0200":
            self.last = 0
            return [self._frame("0201", b"\x01")]
        if datagram:
            if kind != {1: "0100", 9: "0110"}[payload[1]] or datagram[3] != len(payload):
                return [self._frame("0200", b"\x0f\x02")]
            if number <= self.last:
                return [self._frame("0200", b"\x0f\x01")]
            self.last = number
        return [self._frame("0111", reply) for reply in self.camera.receive(payload)]

    def _frame(self, kind, payload):
        return bytes.fromhex(f"{kind}{len(payload):04x}{self.last:08x}") + payload
