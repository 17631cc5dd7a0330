import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taskgaze import InputError, TaskgazeError
from taskgaze.priority import MAPS, load_model
from taskgaze.priority.fitted import save_fitted
from tests.priority.displays import clutter, finds

TARGETS = {
    "guided-search": {"target": "red"},
    "ehinger": {"template": np.full((1, 1, 3), 200, np.uint8)},
}
CLASSIC = [name for name in MAPS.targets if name != "learned"]
AWKWARD = {
    "black": np.zeros((48, 64, 3), np.uint8),
    "white": np.full((48, 64, 3), 255, np.uint8),
    "one pixel": np.uint8([[[9, 200, 40]]]),
    "tiny": clutter(0)[:3, :2],
    "one row": clutter(0)[:1],
    "very wide": np.tile(clutter(0)[:20], (1, 8, 1)),
    "very tall": clutter(0)[:, :5],
    "grey": clutter(0)[..., 0],
}


def assert_is_density(priority, shape):
    assert priority.shape == shape[:2]
    assert priority.min() >= 0
    assert priority.sum(dtype=float) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("name", [*CLASSIC, "learned"])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_image_gives_a_density_of_its_own_size(name):
    model = load_model(name, **TARGETS.get(name, {}))
    for image in AWKWARD.values():
        assert_is_density(model(image), image.shape)


@settings(max_examples=25)
@given(st.sampled_from(CLASSIC), st.integers(1, 90), st.integers(1, 400), st.integers(1, 255))
def test_noise_of_any_size_gives_a_density(name, rows, columns, brightest):
    image = np.random.default_rng(0).integers(0, brightest + 1, (rows, columns, 3), np.uint8)
    assert_is_density(load_model(name, **TARGETS.get(name, {}))(image), image.shape)


@pytest.mark.parametrize("name", CLASSIC)
def test_a_map_does_not_depend_on_earlier_images_or_alter_its_input(name):
    model, image = load_model(name, **TARGETS.get(name, {})), clutter(1)
    image.flags.writeable = False
    first = model(image)
    model.next_frame(clutter(2))
    assert np.array_equal(model(image), first)


@pytest.mark.parametrize("name", ["itti-koch", "gbvs", "aim", "bms", "sun", "statistical"])
def test_nothing_stands_out_in_a_blank_image(name):
    assert np.ptp(load_model(name)(np.full((48, 64, 3), (90, 140, 200), np.uint8))) == 0


def test_ehinger_multiplies_its_sources():
    image = clutter(3)
    sought = {"template": image[300:360, 100:160]}
    sources = [
        load_model("ehinger", exponents=row, **sought).evidence(image) for row in np.eye(3).tolist()
    ]
    product = sources[0] ** 0.1 * sources[1] ** 0.85 * sources[2] ** 0.05
    combined = load_model("ehinger", exponents="paper", **sought)
    assert combined.evidence(image) == pytest.approx(product / product.max(), rel=1e-3)
    assert finds(combined(image), (130, 330))
    oracle = load_model("ehinger", exponents=(0, 0, 1), context_height=0.25, **sought)
    assert oracle(image)[:, 0].argmax() == pytest.approx(120, abs=6)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("itti-kock", {}, "Did you mean 'itti-koch'"),
        ("itti-koch", {"target": "cup"}, "takes no target"),
        ("itti-koch", {"change_wieght": 1}, "Did you mean 'change_weight'"),
        ("ehinger", {}, "takes a target in words or a template"),
        ("ehinger", {"target": "cup", "exponents": "best"}, "give paper, fitted"),
        ("guided-search", {"target": " "}, "target is empty"),
        ("guided-search", {"target": "red", "template": "a.png"}, "not both"),
        ("guided-search", {"template": "missing.png"}, "missing.png: No such file"),
        ("aim", {"weights": __file__}, "not a file that `taskgaze train` wrote"),
    ],
)
def test_a_mistake_is_named(name, arguments, message):
    with pytest.raises(InputError, match=message):
        load_model(name, **arguments)


def test_another_models_weights_are_refused(tmp_path):
    save_fitted(tmp_path / "sun.npz", "sun", {})
    with pytest.raises(InputError, match="holds weights for sun"):
        load_model("aim", weights=tmp_path / "sun.npz")


def test_a_template_larger_than_the_image_is_refused():
    with pytest.raises(InputError, match="larger than the image"):
        load_model("guided-search", template=clutter(0))(clutter(0)[:100])


class Redness:
    def __init__(self, settings, target):
        pass

    def evidence(self, rgb):
        return rgb[..., 0].astype(float) - rgb[..., 1]


def test_a_plug_in_is_normalised_and_checked():
    model = load_model(f"{__name__}:Redness")
    assert model(np.uint8([[[3, 0, 0], [1, 0, 0]]])).tolist() == [[0.75, 0.25]]
    with pytest.raises(TaskgazeError, match="0 or more"):
        model(np.uint8([[[0, 9, 0]]]))
