"""Finding things by their colour."""

import colorsys
import re
from typing import Annotated

import cv2
import numpy as np
from pydantic import AfterValidator, Field

from taskgaze.arrays import Image
from taskgaze.errors import InputError, suggest
from taskgaze.geometry.view import View
from taskgaze.records import Detection
from taskgaze.robot import Context
from taskgaze.routines.protocols import Findings
from taskgaze.settings import Settings

MAX_BLOBS = 100  # of each colour, the largest

HUES_DEG = {  # from, to
    "any": (0, 360),
    "red": (340, 14),
    "orange": (16, 42),
    "yellow": (44, 72),
    "green": (74, 164),
    "cyan": (166, 194),
    "blue": (196, 256),
    "purple": (258, 290),
    "magenta": (292, 338),
    "pink": (292, 338),
}
_SAMPLE = re.compile(r"#?([0-9a-f]{6})")
_SAMPLE_TOLERANCE_DEG = 14


def _hues_deg(colour: str) -> tuple[float, float]:
    if colour in HUES_DEG:
        return HUES_DEG[colour]
    if not (sample := _SAMPLE.fullmatch(colour)):
        raise ValueError(f"unknown colour. {suggest(colour, HUES_DEG)} Or give one like '#ff8800'")
    hue, saturation, _ = colorsys.rgb_to_hsv(*bytes.fromhex(sample[1]))
    if saturation < 0.1:
        raise ValueError("white, grey and black have no hue to find; give a vivid colour")
    return (360 * hue - _SAMPLE_TOLERANCE_DEG) % 360, (360 * hue + _SAMPLE_TOLERANCE_DEG) % 360


def _known_colour(colour: str) -> str:
    _hues_deg(colour := colour.strip().lower())
    return colour


class ColourSettings(Settings):
    """The `colour` detector."""

    colours: dict[str, Annotated[str, AfterValidator(_known_colour)]] = Field(
        {},
        description="Each label's colour, by name or as '#rrggbb'. By default the colour named in "
        "the label, as in 'red ball', or any vivid colour if the file tracks one label.",
    )
    min_saturation: float = Field(0.45, ge=0, le=1, description="Paler pixels are ignored.")
    min_brightness: float = Field(0.2, ge=0, le=1, description="Darker pixels are ignored.")
    min_area_px: int = Field(30, ge=1, description="Smaller blobs are ignored.")


class ColourDetector:
    """Reports each connected patch of a label's hue."""

    Settings = ColourSettings

    def __init__(self, settings: ColourSettings, context: Context) -> None:
        self._settings = settings
        labels = dict.fromkeys([*context.labels, *settings.colours]) or ["object"]
        self._hues_deg = {
            label: _hues_deg(settings.colours.get(label) or _colour_in(label, len(labels) == 1))
            for label in labels
        }

    def measure(self, rgb: Image, view: View) -> Findings:
        hsv = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV), np.uint8)
        detections = []
        for label, (from_deg, to_deg) in self._hues_deg.items():
            if from_deg <= to_deg:
                mask = self._within(hsv, from_deg, to_deg)
            else:
                mask = self._within(hsv, from_deg, 360) | self._within(hsv, 0, to_deg)
            detections += self._blobs(mask, label)
        return Findings(detections)

    def _within(self, hsv: Image, from_deg: float, to_deg: float) -> Image:
        floor = 255 * self._settings.min_saturation, 255 * self._settings.min_brightness
        low, high = np.array([from_deg / 2, *floor]), np.array([to_deg / 2, 255.0, 255.0])
        return np.asarray(cv2.inRange(hsv, low, high), np.uint8)

    def _blobs(self, mask: Image, label: str) -> list[Detection]:
        outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        blobs = []
        for outline in outlines:
            left, top, width, height = box = cv2.boundingRect(outline)
            if width * height >= self._settings.min_area_px:
                area = cv2.countNonZero(mask[top : top + height, left : left + width])
                blobs.append((area, box))
        return [
            Detection(
                label=label,
                u_px=left + (width - 1) / 2,
                v_px=top + (height - 1) / 2,
                width_px=float(width),
                height_px=float(height),
            )
            for area, (left, top, width, height) in sorted(blobs, reverse=True)[:MAX_BLOBS]
            if area >= self._settings.min_area_px
        ]


def _colour_in(label: str, is_only_label: bool) -> str:
    named = [word for word in re.findall("[a-z]+", label.lower()) if word in HUES_DEG]
    if not (named or is_only_label):
        raise InputError(
            f"camera.detector: the colour of '{label}' is not known. "
            f"Write the detector as {{type: colour, colours: {{{label}: red}}}}."
        )
    return named[0] if named else "any"
