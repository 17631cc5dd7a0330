"""Displays from the experiments that the search models were built to explain."""

import cv2
import numpy as np

from taskgaze.search import Verdict

SHAPE, CENTRE = (384, 512), np.array([255.5, 191.5])
DEGREE_PX, TOY_RADIUS_PX = 512 / 30, 16
COLOURS = [
    (220, 50, 50),
    (50, 200, 60),
    (60, 90, 230),
    (230, 210, 50),
    (200, 70, 210),
    (60, 210, 210),
]


def blank(shade=128, shape=SHAPE):
    return np.full((*shape, 3), shade, np.uint8)


def toy(image, place, kind):
    """Draw one of six objects, each with its own colour and marking."""
    x, y = np.round(place).astype(int).tolist()
    cv2.circle(image, (x, y), TOY_RADIUS_PX, COLOURS[kind], cv2.FILLED, cv2.LINE_AA)
    reach = np.round(12 * np.array([np.cos(kind), np.sin(kind)])).astype(int)
    cv2.line(image, np.subtract((x, y), reach), np.add((x, y), reach), (20, 20, 20), 4, cv2.LINE_AA)
    return image


def toy_template(kind):
    return toy(blank(shape=(44, 44)), (22, 22), kind)


def arc_of_toys(seed):
    """Zelinsky et al.'s (1997) table: toys on an arc above the start. Return their places too."""
    angles = np.radians(np.linspace(25, 155, 6))
    start = np.array([256.0, 340.0])
    places = start + 220 * np.column_stack([np.cos(angles), -np.sin(angles)])
    places, image = np.random.default_rng(seed).permutation(places), blank()
    for kind, place in enumerate(places):
        toy(image, place, kind)
    return image, places, start


def points(looks):
    return np.array([(each.x_px, each.y_px) for each in looks])


def saccades_to(looks, place, within_px=DEGREE_PX):
    near = np.hypot(*(points(looks) - place).T) <= within_px
    return int(near.argmax()) if near.any() else np.inf


def answer(looks):
    """Return the first verdict, and the look at which it came with its number."""
    return next(((e.verdict, e, n) for n, e in enumerate(looks) if e.verdict), (None, None, None))


def found_at(looks, place, within_px=25):
    """Return the fixation at which the searcher says that it has the target, which must be true."""
    verdict, look, number = answer(looks)
    assert verdict is Verdict.FOUND
    assert np.hypot(look.x_px - place[0], look.y_px - place[1]) <= within_px
    return number


def curve(image, line_px, colour=(240, 240, 240)):
    points_px = np.round(16 * np.asarray(line_px)).astype(np.int32)
    cv2.polylines(image, [points_px], False, colour, 2, cv2.LINE_AA, 4)
    return image


def wavy(start, heading_deg, length_px, phase=0.0, swing_rad=0.6):
    """Return points a pixel apart along a meandering line."""
    along = np.arange(length_px)
    headings = np.radians(heading_deg) + swing_rad * np.sin(along / 25 + phase)
    return start + np.cumsum(np.column_stack([np.cos(headings), np.sin(headings)]), axis=0)
