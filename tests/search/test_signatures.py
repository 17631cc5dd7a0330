"""The effect that each model is known for."""

import cv2
import numpy as np
import PIL.Image
import pytest

from taskgaze.search import Verdict, load_searcher
from taskgaze.search.tuning.beam import Beam, feed_forward, theta_winners
from taskgaze.search.tuning.features import still_features
from tests.priority.displays import GREEN, RED, bar, clutter
from tests.search.displays import (
    CENTRE,
    DEGREE_PX,
    TOY_RADIUS_PX,
    answer,
    arc_of_toys,
    blank,
    found_at,
    points,
    saccades_to,
    toy,
    toy_template,
)


def test_tams_first_saccade_lands_between_objects_and_later_ones_close_in():
    gaps_px = []
    for seed in range(6):
        image, places, start = arc_of_toys(seed)
        looks = list(load_searcher("tam", template=toy_template(seed))(image, 7, start))
        gaps_px.append(np.hypot(*(places - points(looks)[1]).T).min() - TOY_RADIUS_PX)
        assert found_at(looks, places[seed]) <= 6
    assert min(gaps_px) > DEGREE_PX / 2
    assert np.median(gaps_px) > 1.5 * DEGREE_PX


def test_tam_with_winner_take_all_goes_straight_to_an_object():
    image, places, start = arc_of_toys(0)
    search = load_searcher("tam", template=toy_template(0), select="peak", retina="none")
    assert saccades_to(list(search(image, 2, start)), places[0]) == 1


@pytest.mark.parametrize(("apart_deg", "averages"), [(25, True), (90, False)])
@pytest.mark.parametrize("direction_deg", [0, 160, 270])
def test_masc_averages_near_targets_and_not_far_ones(apart_deg, averages, direction_deg):
    angles = np.radians(direction_deg + np.array([-apart_deg, apart_deg]) / 2)
    places = CENTRE + 150 * np.column_stack([np.cos(angles), np.sin(angles)])
    image = toy(toy(blank(), places[0], 0), places[1], 0)
    landing = points(load_searcher("masc", template=toy_template(0))(image, 2))[1]
    to_middle, to_nearer = (
        np.hypot(*(landing - places.mean(0))),
        np.hypot(*(landing - places).T).min(),
    )
    assert (to_middle < to_nearer) == averages
    assert min(to_middle, to_nearer) < 1.2 * DEGREE_PX


def test_a_preview_cuts_iconic_search_from_about_three_saccades_to_one(tmp_path):
    counts = []
    for seed in range(6):
        image, places, start = arc_of_toys(seed)
        PIL.Image.fromarray(image).save(preview := tmp_path / "preview.png")
        searches = (
            load_searcher("iconic", template=toy_template(seed), preview=each)
            for each in (None, preview)
        )
        counts.append([saccades_to(list(s(image, 7, start)), places[seed]) for s in searches])
    unseen, previewed = np.mean(counts, axis=0)
    assert 2.3 <= unseen <= 3.5
    assert previewed == 1


def test_iconic_search_recovers_when_the_preview_has_gone_stale(tmp_path):
    PIL.Image.fromarray(arc_of_toys(1)[0]).save(preview := tmp_path / "preview.png")
    (image, places, start), before = arc_of_toys(2), arc_of_toys(1)[1]
    looks = list(
        load_searcher("iconic", template=toy_template(0), preview=preview)(image, 8, start)
    )
    assert saccades_to(looks, before[0]) == 1
    assert found_at(looks, places[0]) > 1


def test_selective_tuning_suppresses_a_ring_around_the_attended_item():
    image = blank(30, (480, 640))
    cv2.circle(image, (320, 240), 12, (255, 0, 0), cv2.FILLED)
    red = still_features(image)["red"]
    beam, px_a_cell = Beam.descend(feed_forward(red)), 640 / red.shape[1]

    def passed(offset_px):
        """The share of a probe's response that reaches the top while the item is attended."""
        probe = np.zeros_like(red)
        x, y = np.round((np.array([320, 240]) + offset_px) / px_a_cell).astype(int)
        probe[y, x] = 1
        return feed_forward(probe, beam.gates)[-1].sum() / feed_forward(probe)[-1].sum()

    for direction in np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (0.7, 0.7)]):
        assert [passed(direction * px) for px in (0, 30, 200)] == pytest.approx([1, 0, 1])


def test_theta_winners_are_those_near_the_best_in_the_strongest_group():
    responses = np.float32([[0.95, 0.9, 0.9, 0.5, 0, 1.0]])
    assert theta_winners(responses, 0.2).tolist() == [[True, True, True, False, False, False]]


def bars(count, distractors, seed, target=(RED, 90)):
    rng, image = np.random.default_rng(seed), blank(30, (480, 640))
    grid = [(x, y) for x in range(70, 600, 100) for y in range(60, 440, 90)]
    places = rng.permutation(grid)[:count] + rng.uniform(-8, 8, (count, 2))
    for index, place in enumerate(places):
        bar(image, place, *(distractors[index % len(distractors)] if index else target))
    return image, places[0]


def cycles_to_find(count, distractors):
    search = load_searcher("selective-tuning", "red vertical")
    displays = (bars(count, distractors, seed) for seed in range(10))
    return np.mean([found_at(search(image, 30), place) for image, place in displays])


@pytest.mark.parametrize("distractor", [(GREEN, 90), (RED, 0)])
def test_selective_tuning_finds_a_feature_at_once_whatever_the_set_size(distractor):
    assert [cycles_to_find(count, [distractor]) for count in (4, 24)] == [1, 1]


def test_selective_tuning_finds_a_conjunction_in_time_that_grows_with_the_set():
    few, some, many = (cycles_to_find(n, [(GREEN, 90), (RED, 0)]) for n in (4, 12, 26))
    assert few < some < many
    assert many > 2 * few


def test_selective_tuning_returns_the_items_region_and_gives_up_when_it_is_absent():
    image, place = bars(12, [(GREEN, 90)], 0)
    search = load_searcher("selective-tuning", "red vertical")
    left, top, width, height = answer(search(image, 3))[1].region_box_px(image.shape)
    assert (left + width / 2, top + height / 2) == pytest.approx(place, abs=5)
    assert (width, height) == pytest.approx((12, 44), abs=13)
    absent, _ = bars(12, [(GREEN, 90), (RED, 0)], 0, target=(GREEN, 0))
    assert answer(search(absent, 30))[0] is Verdict.NOT_HERE


MOTIONS = {
    "clockwise": (-6, 1.0, 0),
    "anticlockwise": (6, 1.0, 0),
    "expanding": (0, 1.1, 0),
    "rightward": (0, 1.0, 4),
}


@pytest.mark.parametrize("sought", MOTIONS)
def test_the_motion_hierarchy_picks_out_each_kind_of_motion(sought, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (60, 80, 3), np.uint8)
    before = cv2.resize(noise, (640, 480), interpolation=cv2.INTER_CUBIC)
    now, centres = before.copy(), [(160, 120), (480, 120), (160, 360), (480, 360)]
    for centre, (turn_deg, scale, shift_px) in zip(centres, MOTIONS.values(), strict=True):
        warp = cv2.getRotationMatrix2D(centre, turn_deg, scale)
        warp[0, 2] += shift_px
        disc = cv2.circle(np.zeros((480, 640), np.uint8), centre, 65, 1, cv2.FILLED) > 0
        now[disc] = cv2.warpAffine(before, warp, (640, 480))[disc]
    PIL.Image.fromarray(before).save(previous := tmp_path / "before.png")
    looks = load_searcher("selective-tuning", sought, previous=previous)(now, 4)
    assert found_at(looks, centres[list(MOTIONS).index(sought)], within_px=45) == 1


def test_categorical_tam_prefers_a_bottles_shape_to_the_same_thing_lying_flat():
    image = cv2.GaussianBlur(clutter(3, (384, 512)), (0, 0), 12)
    outline = np.array(
        [(-5, -45), (5, -45), (6, -20), (15, -8), (15, 45), (-15, 45), (-15, -8), (-6, -20)]
    )
    for corners in (np.add(outline, (400, 120)), np.add(outline[:, ::-1], (120, 270))):
        cv2.fillPoly(image, [corners], (30, 70, 40))
    priority = next(load_searcher("tam", "bottle", retina="none")(image, 1)).priority
    priority = cv2.resize(priority, (512, 384))
    assert priority[80:160, 380:420].max() > 1.5 * priority[250:290, 80:160].max()
