"""One picture of the video: the outside view, the eye's view with its fixation, and the bids."""

from functools import cache

import numpy as np
import PIL.Image
from matplotlib import font_manager
from PIL import ImageDraw, ImageFont, ImageOps

from taskgaze.arrays import Image
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View
from taskgaze.records import Gaze, Observation
from taskgaze.routines import Frame
from taskgaze.worlds.colours import colours_for

_SIDE_PX, _EYE_HEIGHT_PX, _ROW_PX, _MARGIN_PX = 320, 240, 26, 12
_MIN_HEIGHT_PX = 400
_BACKGROUND, _TEXT, _FAINT = "#16191e", "#f2f4f7", "#98a0ab"


def compose(outside: Image, sensed: Frame | Observation, gaze: Gaze, lens: Lens) -> Image:
    """Put the side panel beside the outside view; `sensed` is what the gaze brought in."""
    height_px, width_px = outside.shape[:2]
    size_px = (width_px + _SIDE_PX, max(height_px, _MIN_HEIGHT_PX))
    picture = PIL.Image.new("RGB", size_px, _BACKGROUND)
    picture.paste(PIL.Image.fromarray(outside))
    colours = colours_for(gaze.bids)
    colour = colours.get(gaze.winner, _FAINT)
    picture.paste(_eye(sensed, gaze, lens, colour), (width_px, 0))
    picture.paste(_bids(gaze, colours, picture.height - _EYE_HEIGHT_PX), (width_px, _EYE_HEIGHT_PX))
    return np.asarray(picture)


def _eye(sensed: Frame | Observation, gaze: Gaze, lens: Lens, colour: str) -> PIL.Image.Image:
    size_px = np.array([_SIDE_PX, _EYE_HEIGHT_PX])
    if isinstance(sensed, Frame):
        image = PIL.Image.fromarray(sensed.rgb)
        panel = ImageOps.pad(
            image, (_SIDE_PX, _EYE_HEIGHT_PX), PIL.Image.Resampling.BILINEAR, _BACKGROUND
        )
        view = View(lens, sensed.pan_rad, sensed.tilt_rad)
        offset_px = view.pixels_of_aims(np.array([gaze.pan_rad, gaze.tilt_rad])) - lens.centre_px
        fixation_px = size_px / 2 + offset_px * min(size_px / image.size)
        if np.isfinite(fixation_px).all():
            _cross(ImageDraw.Draw(panel), *np.clip(fixation_px, 0, size_px))
    else:
        panel = PIL.Image.new("RGB", (_SIDE_PX, _EYE_HEIGHT_PX), _BACKGROUND)
        examined = sensed.measurements or sensed.detections is not None
        note = "measured without an image" if examined else "nothing came through"
        ImageDraw.Draw(panel).text(tuple(size_px / 2), note, _FAINT, _font(15), "mm")
    pen = ImageDraw.Draw(panel)
    pen.rectangle((0, 0, _SIDE_PX - 1, _EYE_HEIGHT_PX - 1), outline=colour, width=4)
    pen.rectangle((0, 0, _SIDE_PX, _ROW_PX + 2), fill=colour)
    pen.text((_MARGIN_PX, 15), f"{gaze.winner or 'nobody'} has the eye", "white", _font(17), "lm")
    return panel


def _cross(pen: ImageDraw.ImageDraw, u_px: float, v_px: float) -> None:
    for colour, width_px in (("black", 4), ("white", 2)):
        pen.line((u_px - 11, v_px, u_px + 11, v_px), colour, width_px)
        pen.line((u_px, v_px - 11, u_px, v_px + 11), colour, width_px)


def _bids(gaze: Gaze, colours: dict[str, str], height_px: int) -> PIL.Image.Image:
    panel = PIL.Image.new("RGB", (_SIDE_PX, height_px), _BACKGROUND)
    pen = ImageDraw.Draw(panel)
    pen.text((_MARGIN_PX, 22), "Reward at stake, a second", _FAINT, _font(14), "lm")
    highest = sorted(gaze.bids, key=gaze.bids.__getitem__, reverse=True)[: height_px // _ROW_PX - 2]
    scale_px = 140 / (max(gaze.bids.values(), default=0.0) or 1.0)
    for row, name in enumerate(name for name in gaze.bids if name in highest):
        v_px = 54 + row * _ROW_PX
        ink = _TEXT if name == gaze.winner else _FAINT
        pen.text((_MARGIN_PX, v_px), name[:11], ink, _font(15), "lm")
        end_px = 112 + max(gaze.bids[name], 0.0) * scale_px
        pen.rectangle((110, v_px - 8, end_px, v_px + 8), fill=colours[name])
        pen.text((_SIDE_PX - _MARGIN_PX, v_px), f"{gaze.bids[name]:.2f}", ink, _font(14), "rm")
    return panel


@cache
def _font(size_px: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(font_manager.findfont("DejaVu Sans")), size_px)
