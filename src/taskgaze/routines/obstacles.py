"""Finding obstacles: blue ball bollards, from any part of their outlines.

A narrow eye seldom sees a near obstacle whole. But a ray through its outline grazes the ball, so
each point of outline, with its normal, fixes the centre. Those votes are then clustered, which
also separates balls that overlap.
"""

import cv2
import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.geometry.view import View
from taskgaze.routines.ground import GroundRoutine, coloured, in_sight
from taskgaze.routines.protocols import Findings

OBSTACLE_RADIUS_M = 0.22
_BLUE = (98, 110, 40), (122, 255, 255)
_CHORD_PX = 4  # a tangent is taken from this far along the outline each way
_MAX_VOTES, _MIN_VOTES = 160, 7
_AGREE_M = 0.08
_SD_M, _VOTE_SD_M = 0.015, 0.08


class ObstacleRoutine(GroundRoutine):
    """Measures the x and y of each ball's centre."""

    def measure(self, rgb: Image, view: View) -> Findings:
        outlines, _ = cv2.findContours(
            coloured(rgb, *_BLUE), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
        )
        votes_m = [_votes(outline[:, 0].astype(float), view) for outline in outlines]
        balls = _cluster(np.vstack(votes_m)) if votes_m else []
        return Findings(measurements={"obstacles": in_sight(balls)})


def _votes(outline_px: Array, view: View) -> Array:
    """Return the centre that each point of one outline implies."""
    last_px = view.lens.width_px - 1, view.lens.height_px - 1
    free = ((outline_px > 0) & (outline_px < last_px)).all(axis=1)  # the frame's border is no edge
    free &= np.roll(free, _CHORD_PX) & np.roll(free, -_CHORD_PX)
    rays = view.rays(outline_px)
    tangents = np.roll(rays, -_CHORD_PX, axis=0) - np.roll(rays, _CHORD_PX, axis=0)
    usable = free & tangents.any(axis=1) & (rays[:, 2] < 0)
    inwards = np.cross(tangents[usable], rays[usable])  # outlines run anticlockwise on the screen
    to_centre_m = OBSTACLE_RADIUS_M * inwards / np.linalg.norm(inwards, axis=1, keepdims=True)
    reach = (OBSTACLE_RADIUS_M - view.height_m - to_centre_m[:, 2:]) / rays[usable, 2:]
    centres_m: Array = reach * rays[usable, :2] + to_centre_m[:, :2]
    return centres_m


def _cluster(votes_m: Array) -> list[tuple[float, float, float]]:
    """Return x, y and standard error for each place on which enough votes agree."""
    places = votes_m[:: 1 + len(votes_m) // _MAX_VOTES] @ (1, 1j)
    balls = []
    while len(places) >= _MIN_VOTES:
        agree = abs(places[:, None] - places) < _AGREE_M
        backers = places[agree[agree.sum(axis=1).argmax()]]
        if len(backers) < _MIN_VOTES:
            break
        centre = complex(backers.mean())
        balls.append((centre.real, centre.imag, _SD_M + _VOTE_SD_M / len(backers) ** 0.5))
        places = places[abs(places - centre) > OBSTACLE_RADIUS_M]
    return balls
