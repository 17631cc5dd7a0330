"""Dynamixel servos, written from the e-manual's packet formats and control tables."""

import struct

from tests.heads.emulators.motor import Motor

HEADER_2 = b"\xff\xff\xfd\x00"
READ, WRITE = 2, 3


def crc16(data):
    crc = 0
    for byte in data:
        crc ^= byte << 8
        for _ in range(8):
            crc = (crc << 1 ^ (0x8005 if crc & 0x8000 else 0)) & 0xFFFF
    return crc


class Servo:
    """Like the worst reported firmware, it rushes to its old goal when torque comes on."""

    def __init__(self, model):
        self.memory, self.error, self.is_x = bytearray(150), 0, model > 1000
        struct.pack_into("<H", self.memory, 0, model)
        if self.is_x:
            self.torque, self.goal, self.present, self.cap, self.form = 64, 116, 132, 112, "<i"
            self.memory[11] = 3
            struct.pack_into("<II", self.memory, 48, 4095, 0)
            self.motor, self.rpm = Motor(4096 / 360, 2048, powered=False), 0.229
        else:
            self.torque, self.goal, self.present, self.cap, self.form = 24, 30, 36, 32, "<H"
            top, per_deg, self.rpm = (1023, 3.41, 0.111) if model == 12 else (4095, 11.378, 0.114)
            struct.pack_into("<HH", self.memory, 6, 0, top)
            self.motor = Motor(per_deg, (top + 1) // 2, powered=False)
        struct.pack_into(self.form, self.memory, self.goal, self.motor.centre)

    def get(self, address):
        return struct.unpack_from(self.form, self.memory, address)[0]

    def read(self, address, size):
        struct.pack_into(self.form, self.memory, self.present, round(self.motor.position))
        self.memory[self.torque] = self.motor.powered
        return bytes(self.memory[address : address + size])

    def write(self, address, data):
        if self.is_x and address == self.goal and self.memory[98] == 0xFF:  # the watchdog tripped
            self.error = 4
            return
        self.memory[self.torque] = self.motor.powered
        self.memory[address : address + len(data)] = data
        powered = bool(self.memory[self.torque]) or (address == self.goal and not self.is_x)
        if powered and not self.motor.powered and self.is_x:
            offset = self.get(20) if abs(self.get(20)) <= 1024 else 0
            self.motor.place((self.motor.position - offset) % 4096 + offset)
        speed = (self.get(self.cap) or 1000) * self.rpm * 6 * self.motor.counts_per_deg
        self.motor.change(goal=self.get(self.goal), powered=powered, speed=speed)


class DynamixelBus:
    def __init__(self, model, ids=(1, 2)):
        self.servos = {each: Servo(model) for each in ids}
        self.motors = [servo.motor for servo in self.servos.values()]
        self._answer = self._answer_2 if model > 1000 else self._answer_1

    def receive(self, packet):
        reply = self._answer(packet) if len(packet) > 5 else None
        return [reply] if reply else []

    def _answer_1(self, packet):
        if packet[2] not in self.servos or sum(packet[2:]) % 256 != 255:
            return None
        servo, data = self.servos[packet[2]], b""
        if packet[4] == READ:
            data = servo.read(packet[5], packet[6])
        elif packet[4] == WRITE:
            servo.write(packet[5], packet[6:-1])
        body = bytes([packet[2], len(data) + 2, servo.error]) + data
        return b"\xff\xff" + body + bytes([~sum(body) & 0xFF])

    def _answer_2(self, packet):
        intact = packet[:4] == HEADER_2 and crc16(packet[:-2]) == packet[-2] + 256 * packet[-1]
        if not intact or packet[4] not in self.servos:
            return None
        servo, data, address = self.servos[packet[4]], b"", packet[8] + 256 * packet[9]
        if packet[7] == READ:
            data = servo.read(address, packet[10]).replace(b"\xff\xff\xfd", b"\xff\xff\xfd\xfd")
        elif packet[7] == WRITE:
            servo.write(address, packet[10:-2])
        reply = HEADER_2 + struct.pack("<BHBB", packet[4], len(data) + 4, 0x55, servo.error) + data
        return reply + struct.pack("<H", crc16(reply))
