"""The table and all that is on it in PyBullet, posed from the kitchen's state."""

from cmath import phase, rect
from collections.abc import Sequence
from math import pi

import numpy as np

from taskgaze.arrays import Array
from taskgaze.routines.kitchen.things import COLOURS, TABLE_M, THINGS
from taskgaze.worlds.meshes import Mesh, ball, box, lathe
from taskgaze.worlds.sandwich.hands import KinematicHand
from taskgaze.worlds.sandwich.kitchen import LIDS, SLICES, Kitchen
from taskgaze.worlds.sandwich.layout import DISTRACTORS, JARS
from taskgaze.worlds.stage import OFFSTAGE_M, Stage

_FILLINGS = dict(zip(JARS, ("#a8702a", "#8a1f6a"), strict=True))
_SLICE_M, _PLATE_M = THINGS["bread"].height_m / 2, THINGS["plate"].height_m
_SPREAD_STRIPS, _SPREAD_M = 4, 0.056
_KNIFE_M = 0.135  # from the middle of its handle to its tip
_BOTTLE = [(0.03, 0), (0.03, 0.1), (0.012, 0.14), (0.012, 0.17), (0, 0.17)]
_CUP = [(0.04, 0), (0.04, 0.09), (0.038, 0.09), (0.038, 0.002), (0, 0.002)]


def above(place: complex, height_m: float) -> Array:
    """Return the point at a height above a place on the table."""
    return np.array([place.real, place.imag, TABLE_M + height_m])


def pose(stage: Stage, body: int, at_m: Array, angles_rad: Sequence[float]) -> None:
    """Put a body somewhere, with a roll, a pitch and a yaw."""
    stage.resetBasePositionAndOrientation(body, at_m, stage.getQuaternionFromEuler(angles_rad))


class Scenery:
    """Holds a body for each thing.

    Attributes:
        wrists_m: Where each hand was last drawn, by side.
    """

    def __init__(self, stage: Stage, kitchen: Kitchen) -> None:
        self._stage, self._kitchen = stage, kitchen
        self.wrists_m: dict[str, Array] = {}
        stage.add(box(0.75, 1.3, 0.04), COLOURS["table"], (0.475, 0, TABLE_M - 0.04))
        fruit = ball(DISTRACTORS["apple"].half_width_m, sides=10)
        for name, thing in DISTRACTORS.items():
            mesh = box(0.05, 0.05, thing.height_m) if name == "tea" else fruit
            stage.add(mesh, thing.colour, above(kitchen.places[name], 0.0).tolist(), 0.5)
        parts = {
            name: (_drum(thing.half_width_m, thing.height_m), thing.colour)
            for name, thing in THINGS.items()
            if name != "bread"
        }
        strip = box(_SPREAD_M / _SPREAD_STRIPS, _SPREAD_M, 0.002)
        parts |= {
            "cup": (lathe(_CUP, 16), COLOURS["cup"]),
            "bottle": (lathe(_BOTTLE), COLOURS["bottle"]),
            "knife": (box(0.09, 0.024, 0.014), COLOURS["knife"]),
            "blade": (box(0.09, 0.018, 0.003), "#a8b8d8"),
            "drink": (_drum(0.038, 0.001), COLOURS["drink"]),
            **{name: (box(0.084, 0.084, _SLICE_M), COLOURS["bread"]) for name in SLICES},
            **{side: (box(0.06, 0.05, 0.03, 0.75), COLOURS["hand"]) for side in ("left", "right")},
            **{f"{j} {n}": (strip, _FILLINGS[j]) for j in JARS for n in range(_SPREAD_STRIPS)},
        }
        self._bodies = {name: stage.add(*part, OFFSTAGE_M) for name, part in parts.items()}

    def arrange(self, hands: Sequence[KinematicHand]) -> None:
        """Put everything where it now is."""
        kitchen = self._kitchen
        for name in THINGS.keys() - kitchen.held.values():
            on_jar_m = THINGS[LIDS[name]].height_m if name in LIDS.keys() & kitchen.seated else 0.0
            self._stand(name, kitchen.places[name], on_jar_m)
        if "bread" in kitchen.seated:
            self._lay_slices()
        if kitchen.level:
            self._stand(
                "drink", kitchen.places["cup"], min(kitchen.level, 1) * THINGS["cup"].height_m
            )
        for hand in hands:
            self.wrists_m[hand.side] = wrist_m = self._carry(kitchen.held.get(hand.side), hand)
            pose(self._stage, self._bodies[hand.side], wrist_m, (0, 0, 0))

    def _stand(self, name: str, place: complex, height_m: float) -> None:
        """Set a thing upright, facing the avatar."""
        if name == "bread":
            for layer, each in enumerate(SLICES):
                self._stand(each, place, height_m + layer * _SLICE_M)
            return
        self._stage.move(self._bodies[name], above(place, height_m).tolist(), phase(place))
        if name == "knife":
            self._stand("blade", place + rect(0.09, phase(place)), height_m)

    def _lay_slices(self) -> None:
        kitchen = self._kitchen
        is_flipped = "right slice" in {*kitchen.seated, *kitchen.held.values()}
        for name in SLICES:
            place, is_top = kitchen.places[name], is_flipped and name == "right slice"
            base_m = _PLATE_M + is_top * (_SLICE_M + 0.003)
            self._stage.move(self._bodies[name], above(place, base_m).tolist())
            filling, share = kitchen.spreads.get(name, ("", 0.0))
            for strip in range(int(share * _SPREAD_STRIPS)):
                along_m = _SPREAD_M * ((strip + 0.5) / _SPREAD_STRIPS - 0.5)
                at_m = OFFSTAGE_M if is_top else above(place + along_m, base_m + _SLICE_M).tolist()
                self._stage.move(self._bodies[f"{filling} {strip}"], at_m)

    def _carry(self, held: str | None, hand: KinematicHand) -> Array:
        """Pose what the hand holds, with its working end at the hand's place; return the wrist."""
        place, height_m = hand.tracked[-1], hand.height_m
        if held == "knife":
            tip_m, back = above(place, height_m + _SLICE_M), np.array([0, -0.6, 0.8])
            for part, along_m in (("blade", 0.045), ("knife", _KNIFE_M)):
                pose(self._stage, self._bodies[part], tip_m + along_m * back, (0, 0.927, pi / 2))
            return above(place + _KNIFE_M * -0.6j, height_m + _SLICE_M + _KNIFE_M * 0.8)
        if hand.verb == "pour":
            base_m = above(place - 0.19j, height_m + 0.08)
            pose(self._stage, self._bodies["bottle"], base_m, (-1.9, 0, 0))
            return above(place - 0.14j, height_m + 0.09)
        if held is None:
            return above(place, height_m)
        self._stand(held, place, height_m)
        return above(place, height_m + THINGS.get(held, THINGS["bread"]).height_m)


def _drum(radius_m: float, height_m: float) -> Mesh:
    return lathe(
        [(radius_m, 0), (radius_m, height_m), (0.96 * radius_m, height_m), (0, height_m)], 16
    )
