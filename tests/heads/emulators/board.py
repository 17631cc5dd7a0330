from tests.heads.emulators.motor import Motor


class Board:
    """The home-made head of examples/serial_head.py."""

    def __init__(self):
        self.motors = [Motor(1), Motor(1)]

    def receive(self, line):
        for motor, word in zip(self.motors, line.split(), strict=False):
            motor.change(goal=float(word))
        return [b"%f %f\n" % tuple(motor.position for motor in self.motors)] if line else []
