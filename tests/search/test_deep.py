"""The searchers that stand on pretrained networks, on scenes that are drawn here."""

import cv2
import numpy as np
import pytest
import torch

from taskgaze.errors import InputError
from taskgaze.search import Scene, Verdict, load_searcher
from taskgaze.search.deep import resnet
from taskgaze.search.deep.candidates import Candidates
from taskgaze.search.deep.exemplars import learn_category
from taskgaze.search.deep.likeliest import Belief, LikeliestSettings
from taskgaze.search.loop import Parts, run
from tests.priority.displays import clutter
from tests.search.displays import CENTRE, answer, blank, found_at, points, saccades_to

CLOCK, BOTTLE = (100, 100), (410, 260)


def clock(image, centre, radius=50, hour=2.0):
    def at(turn, share):
        angle = 2 * np.pi * turn
        return np.round(centre + share * radius * np.array([np.sin(angle), -np.cos(angle)])).astype(
            int
        )

    cv2.circle(image, centre, radius, (250, 250, 245), cv2.FILLED, cv2.LINE_AA)
    cv2.circle(image, centre, radius, (30, 30, 30), 4, cv2.LINE_AA)
    for tick in range(12):
        cv2.line(image, at(tick / 12, 0.75), at(tick / 12, 0.9), (0, 0, 0), 2, cv2.LINE_AA)
    cv2.line(image, centre, at(hour / 12, 0.45), (0, 0, 0), 3, cv2.LINE_AA)
    cv2.line(image, centre, at(0.85, 0.68), (0, 0, 0), 2, cv2.LINE_AA)
    return image


def room():
    image = blank((200, 190, 170))
    image[335:] = (120, 80, 50)
    half = np.array([(7, -85), (8, -45), (24, -20), (24, 75)])
    cv2.fillPoly(
        image, [np.vstack([half, half[::-1] * (-1, 1)]) + BOTTLE], (25, 80, 40), cv2.LINE_AA
    )
    image[260:305, 386:435], image[172:190, 402:419] = (235, 230, 210), (150, 20, 30)
    image[243:258, 393:397] = (170, 210, 180)
    return clock(image, CLOCK)


@pytest.mark.parametrize(("words", "place"), [("bottle", BOTTLE), ("wall clock", CLOCK)])
def test_the_default_goes_straight_to_what_the_words_name(words, place):
    looks = list(load_searcher(target=words)(room(), 3))
    assert found_at(looks, place, 30) == 1
    left, top, width, height = looks[1].region_box_px(room().shape)
    assert (left + width / 2, top + height / 2) == pytest.approx(place, abs=12)


def test_the_default_says_not_here_of_words_and_of_a_template():
    for sought in {"target": "zebra"}, {"template": clutter(5)[:70, :70]}:
        assert answer(load_searcher(**sought)(room(), 12))[0] is Verdict.NOT_HERE


def test_the_default_finds_an_exact_patch_among_clutter():
    image = clutter(2)
    assert found_at(load_searcher(template=image[60:130, 500:570])(image, 2), (535, 95), 32) == 1


@pytest.mark.parametrize("name", ["likeliest", "ivsn", "ccf", "deep-bcn"])
def test_a_template_finds_another_of_its_kind(name):
    other = clock(blank((90, 120, 160), (84, 84)), (42, 42), radius=38, hour=7)
    assert saccades_to(list(load_searcher(name, template=other)(room(), 2)), CLOCK, 55) == 1


@pytest.mark.parametrize("name", ["irl", "ivsn", "ccf", "deep-bcn"])
def test_each_finds_a_bottle_by_name(name):
    assert saccades_to(list(load_searcher(name, "bottle")(room(), 3)), BOTTLE, 70) <= 2


def test_deep_bcns_bias_is_the_gradient_that_autograd_finds():
    classifier = resnet.load_classifier(resnet.DEFAULT_CLASSIFIER)
    network, wine = classifier._network, classifier.names.index("wine bottle")
    activity = torch.rand(1, 2048, 3, 4).to(network.dtype).requires_grad_()
    network.classifier(network.resnet.pooler(activity))[0, wine].backward()
    gradient = 12 * activity.grad[0, :, 1, 2].float().numpy()
    assert gradient == pytest.approx(classifier.weights[wine], rel=0.02, abs=1e-4)
    with pytest.raises(InputError, match="knows ImageNet's classes"):
        load_searcher("deep-bcn", "flux capacitor")


def test_a_category_is_learned_from_three_exemplars(tmp_path):
    clocks = [clock(blank(shade, (90, 90)), (45, 45), 42, shade / 20) for shade in (60, 140, 220)]
    network, rng = resnet.load_classifier(resnet.DEFAULT_CLASSIFIER), np.random.default_rng(0)
    learn_category("clock", clocks, [clutter(0)], network, rng).save(file := tmp_path / "c.npz")
    for name in "tam", "ivsn", "ccf":
        looks = list(load_searcher(name, "Clock", category=file)(room(), 6))
        assert saccades_to(looks, CLOCK, 55) < 6, name


def search_among(log_odds, **settings):
    centres = np.array([(0.1, 0.2), (0.9, 0.8), (0.2, 0.9)])
    candidates = Candidates(centres, np.full((3, 2), 0.1), np.array(log_odds, float))
    scene = Scene(blank(), 17.0, CENTRE)
    belief = Belief(candidates, scene, LikeliestSettings(**settings))
    parts = Parts(
        guide=belief.priority, decide=belief.decide, inhibit=belief.inhibit, select=belief.select
    )
    return list(run(parts, scene, 5)), centres * (512, 384) - 0.5


def test_it_visits_candidates_in_order_and_gives_up_only_after_every_plausible_one():
    looks, places = search_among([-2, -1, -9], undershoot=0)
    assert points(looks)[1:3] == pytest.approx(places[[1, 0]])
    assert answer(looks)[::2] == (Verdict.NOT_HERE, 2)
    assert answer(search_among([-2, -1, -9], confidence=0.2)[0])[::2] == (Verdict.FOUND, 1)


def test_a_saccade_falls_short_but_stays_on_the_object_and_a_find_is_never_taken_back():
    looks, places = search_among([3, -9, -9])
    assert (points(looks)[1] > places[0]).all()
    assert (points(looks)[1] - places[0] < (25, 19)).all()
    assert Verdict.NOT_HERE not in [each.verdict for each in looks]
