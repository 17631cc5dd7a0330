"""The independent STS3215 simulator of feetech-cli, adapted to a wire. It moves instantly."""

from feetech_cli.simulator import SimulatedBus, SimulatedServo


class Horn:
    centre, counts_per_deg = 2048, 4096 / 360

    def __init__(self, servo):
        self._servo = servo
        self.place(self.centre)

    @property
    def deg(self):
        return (self._servo.raw_position - self.centre) / self.counts_per_deg

    def change(self, powered):
        self._servo.apply_write(40, [powered])

    def place(self, position):
        self._servo.raw_position = round(position)
        self._servo.apply_write(0, [])  # makes it refresh its present position


class FeetechBus:
    def __init__(self, ids=(1, 2)):
        self.servos = {each: SimulatedServo(each) for each in ids}
        self.motors = [Horn(servo) for servo in self.servos.values()]
        self._bus = SimulatedBus(self.servos.values())

    def receive(self, packet):
        if packet:
            self._bus.write(packet)
        reply = self._bus.read(4096)
        return [reply] if reply else []
