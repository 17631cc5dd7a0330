import numpy as np
import pytest
from matplotlib.colors import to_rgb

from taskgaze import InputError
from tests.routines.detectors.detecting import detect

COLOURS = ["red", "orange", "yellow", "green", "cyan", "blue", "purple", "magenta"]


def squares(*colours):
    rgb = np.full((120, 400, 3), 128, np.uint8)
    for index, colour in enumerate(colours):
        rgb[40:61, 40 * index + 10 : 40 * index + 21] = np.multiply(to_rgb(colour), 255)
    return rgb


def test_each_label_gets_the_colour_in_its_name_at_the_exact_centre():
    rgb = squares(*(each.replace("purple", "blueviolet") for each in COLOURS))
    found = detect(rgb, "colour", *(f"{colour}_Ball" for colour in COLOURS))
    expected = [(f"{colour}_Ball", 40 * i + 15, 50, 11, 21) for i, colour in enumerate(COLOURS)]
    assert [(d.label, d.u_px, d.v_px, d.width_px, d.height_px) for d in found] == expected


def test_red_spans_both_ends_of_the_hue_circle():
    assert len(detect(squares("#ff0020", "#ff2000", "lime"), "colour", "red ball")) == 2


def test_a_sampled_colour_matches_its_shades():
    detector = {"type": "colour", "colours": {"cone": "#FF8800"}}
    assert [d.u_px for d in detect(squares("#804400", "red", "yellow"), detector, "cone")] == [15]


def test_a_lone_label_gets_anything_vivid_but_not_specks():
    rgb = squares("white", "blue", "black", "#ffe0e0")
    rgb[100:103, 100:103] = 255, 0, 0
    assert [(d.label, d.u_px) for d in detect(rgb, "colour", "ball")] == [("ball", 55)]
    assert detect(squares(), "colour", "ball") == []


@pytest.mark.parametrize(
    ("colours", "message"),
    [
        ({"cup": "gren"}, "Did you mean 'green'"),
        ({"cup": "#ffffff"}, "no hue"),
        ({}, "'cup' is not"),
    ],
)
def test_an_unusable_colour_is_named(colours, message):
    with pytest.raises(InputError, match=message):
        detect(squares(), {"type": "colour", "colours": colours}, "red ball", "cup")
