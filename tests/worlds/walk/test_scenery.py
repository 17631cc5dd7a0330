from contextlib import closing
from math import radians

import numpy as np

from taskgaze.behaviours.walking.rules import WalkRules
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View
from taskgaze.worlds.stage import Stage
from taskgaze.worlds.walk import scenery
from taskgaze.worlds.walk.street import Street

STREET = Street.lay_out(WalkRules(), 600.0, np.random.default_rng(0))
AHEAD = View(Lens(160, 120, radians(60)), 0.0, -0.2, 1.6)


def seen_from(along_m, picked_up=()):
    with closing(Stage()) as stage:
        staged = scenery.Scenery(stage, STREET, np.random.default_rng(0))
        for piece in picked_up:
            staged.pick_up(piece)
        staged.follow(complex(along_m))
        return stage.render(AHEAD, (along_m, 0)), stage.getNumBodies()


def test_staging_only_what_is_near_changes_no_pixel(monkeypatch):
    picture, bodies = seen_from(300.0)
    monkeypatch.setattr(scenery, "_STAGED_M", np.inf)
    whole_picture, all_bodies = seen_from(300.0)
    assert (picture == whole_picture).all()
    assert bodies < all_bodies / 2


def test_litter_that_was_picked_up_is_gone():
    piece = abs(STREET.litter.imag).argmin()
    along_m = STREET.litter[piece].real - 3
    (before, bodies), (after, fewer) = seen_from(along_m), seen_from(along_m, [piece])
    assert (before != after).any()
    assert fewer == bodies - 1
