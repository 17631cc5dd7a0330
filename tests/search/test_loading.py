"""What every search model owes its caller."""

import numpy as np
import pytest

from taskgaze.errors import InputError
from taskgaze.search import SEARCHERS, LoopSearcher, Parts, load_searcher
from taskgaze.search.guided import peak
from taskgaze.search.inhibition import Tags
from tests.priority.displays import clutter
from tests.search.displays import arc_of_toys, blank, points, saccades_to, toy_template

BY_TEMPLATE = sorted(set(SEARCHERS.targets) - {"irl"})
AWKWARD = {
    "blank": (blank(0, (60, 80)), blank(0, (9, 9))),
    "one pixel": (blank(9, (1, 1)), blank(200, (1, 1))),
    "a strip": (clutter(0, (8, 900)), clutter(0, (8, 900))[:, :30]),
    "its own template": (clutter(1, (90, 70)), clutter(1, (90, 70))),
}


@pytest.mark.parametrize("name", BY_TEMPLATE)
@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_image_gives_as_many_fixations_as_asked_from_the_centre_and_within_it(name, case):
    image, template = AWKWARD[case]
    looks = list(load_searcher(name, template=template)(image, 4))
    last_px = np.subtract(image.shape[1::-1], 1)
    assert len(looks) == 4
    assert points(looks)[0] == pytest.approx(last_px / 2)
    assert ((points(looks) >= 0) & (points(looks) <= last_px)).all()
    assert all(0 < each.duration_s < 10 for each in looks)


@pytest.mark.parametrize("name", ["tam", "masc", "iconic", "selective-tuning"])
def test_a_large_image_is_answered_in_its_own_pixels(name):
    image, places, _ = arc_of_toys(0)
    image, template = (each.repeat(4, 0).repeat(4, 1) for each in (image, toy_template(0)))
    assert (
        saccades_to(list(load_searcher(name, template=template)(image, 7)), 4 * places[0], 70) < 7
    )


@pytest.mark.parametrize("name", sorted(SEARCHERS.targets))
def test_an_empty_target_is_refused(name):
    with pytest.raises(InputError, match="The target is empty"):
        load_searcher(name, " ")


@pytest.mark.parametrize(
    ("loading", "calling", "words"),
    [
        (
            {"name": "tam", "template": blank(0, (500, 9))},
            {},
            r"\(9×500\) is larger than the image",
        ),
        ({"name": "tam"}, {}, "tam takes a target in words or a template"),
        ({"name": "tam", "target": "giraffe"}, {}, "taskgaze train category"),
        ({"name": "tma", "target": "bottle"}, {}, "Did you mean 'tam'"),
        ({"name": "tam", "target": "bottle", "retina": "sharp"}, {}, "retina"),
        ({"name": "selective-tuning", "target": "clockwise"}, {}, "needs two frames"),
        ({"name": "selective-tuning", "target": "mauve"}, {}, "also takes: bright, dark, red"),
        ({}, {"start_px": (600, 10)}, "in the 512×384 image"),
        ({}, {"start_px": (np.nan, 10)}, "in the 512×384 image"),
        ({}, {"degree_px": 0}, "A degree cannot be 0"),
    ],
)
def test_a_mistake_is_explained(loading, calling, words):
    with pytest.raises(InputError, match=words):
        load_searcher(**loading)(blank(), 3, **calling)


def test_a_floor_repeats_for_one_seed_and_the_centre_prior_keeps_nearer_the_middle():
    def path(name, seed):
        return points(load_searcher(name, seed=seed)(blank(), 4))

    assert (path("chance", 1) == path("chance", 1)).all()
    assert (path("chance", 1) != path("chance", 2)).any()
    chance, centre = (
        np.std([path(n, s) for s in range(30)], axis=0).sum() for n in ("chance", "centre-prior")
    )
    assert centre < 0.9 * chance


class Reddest(LoopSearcher):
    def __init__(self, settings, target):
        pass

    def parts(self, scene):
        def redness(seen, _trail):
            return np.float32(seen[..., 0] > 200) * (seen[..., 1] < 60)

        return Parts(guide=redness, inhibit=Tags(only_peaks=False), select=peak)


def test_a_users_own_parts_run_in_the_same_loop():
    image, places, _ = arc_of_toys(0)
    assert saccades_to(list(load_searcher(f"{__name__}:Reddest")(image, 2)), places[0], 17) == 1
