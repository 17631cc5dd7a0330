"""A PTU-D46, written from its manual. It starts as the factory sets it: echoing and verbose."""

import re

from tests.heads.emulators.motor import Motor

ARCSEC_PER_STEP = {"P": 185.1428, "T": 92.5714}


class Ptu:
    def __init__(self):
        self.axes = {letter: Motor(3600 / arcsec) for letter, arcsec in ARCSEC_PER_STEP.items()}
        self.motors = list(self.axes.values())
        self.limits = {"P": (-3090, 3090), "T": (-1800, 1200)}
        self.echo = self.verbose = True
        self._typed = ""

    def receive(self, data):
        *commands, self._typed = re.split("[ \r]", self._typed + data.decode("latin-1").upper())
        return [
            f"{f'{each} ' if self.echo else ''}{self._answer(each)}\r\n".encode("latin-1")
            for each in commands
        ]

    def _answer(self, command):
        if command in ("ED", "FT", "CI", "I"):
            self.echo &= command != "ED"
            self.verbose &= command != "FT"
            return "*"
        if not (parsed := re.fullmatch(r"([PT])([PSRNXLU])(-?\d+)?", command)):
            return "! Illegal command"
        letter, what, number = parsed.groups()
        motor, (low, high) = self.axes[letter], self.limits[letter]
        if number is None:
            values = {"P": round(motor.position), "R": ARCSEC_PER_STEP[letter], "N": low, "X": high}
            value = (values | {"L": 57, "U": 2902})[what]
            return f"* The value is {value}" if self.verbose else f"* {value}"
        low, high = (low, high) if what == "P" else (57, 2902)
        if not low <= int(number) <= high:
            return f"! Maximum allowable value is {high}"
        motor.change(**{"goal" if what == "P" else "speed": int(number)})
        return "*"
