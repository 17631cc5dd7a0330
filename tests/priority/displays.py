"""Search displays, as psychologists draw them, and a textured scene to pan across."""

import cv2
import numpy as np

from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View

RED, GREEN, GREY = (210, 40, 40), (40, 210, 40), (97, 97, 97)  # equally intense
LENS = Lens(320, 240, np.radians(60))


def bar(image, centre, colour, angle_deg):
    corners = cv2.boxPoints((tuple(map(float, centre)), (44, 12), -angle_deg))
    cv2.fillConvexPoly(image, (corners * 16).astype(np.int32), colour, cv2.LINE_AA, 4)


def display(target, distractors, seed, background=(30, 30, 30)):
    """Return a jittered array of (colour, angle) bars, and where the odd one is."""
    rng = np.random.default_rng(seed)
    image = np.full((480, 640, 3), background, np.uint8)
    places = np.array([(x, y) for x in range(80, 600, 80) for y in range(80, 440, 80)], float)
    places += rng.uniform(-6, 6, places.shape)
    odd = rng.choice(np.flatnonzero(np.hypot(*(places - (320, 240)).T) > 100))
    for index, place in enumerate(places):
        bar(image, place, *(target if index == odd else distractors[index % len(distractors)]))
    return image, places[odd]


POP_OUTS = {
    "colour": ((RED, 90), [(GREEN, 90)]),
    "orientation": (((200, 200, 200), 45), [((200, 200, 200), 135)]),
    "colour reversed": ((GREEN, 90), [(RED, 90)]),
    "level among upright": (((200, 200, 200), 0), [((200, 200, 200), 90)]),
    "intensity": (((250, 250, 250), 90), [(GREY, 90)]),
}


def peak_px(priority):
    return np.array(np.unravel_index(priority.argmax(), priority.shape)[::-1])


def finds(priority, place_px):
    return np.hypot(*(peak_px(priority) - place_px)) < 36


def clutter(seed, shape=(480, 640)):
    """Return overlapping rectangles of every size and colour."""
    rng = np.random.default_rng(seed)
    image = np.full((*shape, 3), 120, np.uint8)
    for _ in range(shape[0] * shape[1] // 1500):
        corner, size = rng.integers(-20, shape[::-1]), rng.integers(8, 70, 2)
        colour = np.clip(rng.normal(120, 40) + rng.normal(0, 20, 3), 0, 255).tolist()
        cv2.rectangle(image, corner.tolist(), (corner + size).tolist(), colour, cv2.FILLED)
    return image


def room_view(room, pan_deg, tilt_deg=0.0):
    """Render a view of a panorama of 4 px a degree, whose middle is straight ahead."""
    view = View(LENS, np.radians(pan_deg), np.radians(tilt_deg))
    pixels = np.stack(np.meshgrid(np.arange(320.0), np.arange(240.0)), axis=-1)
    where = np.array(room.shape[1::-1]) / 2 - 4 * np.degrees(view.aims_rad(pixels))
    return cv2.remap(room, where.astype(np.float32), None, cv2.INTER_LINEAR), view


def with_visitor(room, pan_deg):
    """Return the panorama with a dull figure standing at that pan."""
    middle = (round(room.shape[1] / 2 - 4 * pan_deg), room.shape[0] // 2)
    return cv2.ellipse(room.copy(), middle, (10, 18), 0, 0, 360, (50, 50, 50), cv2.FILLED)
