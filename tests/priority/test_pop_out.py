import numpy as np
import pytest

from taskgaze import InputError
from taskgaze.priority import load_model
from taskgaze.priority.classic import gbvs, surprise
from taskgaze.priority.filters import ORIENTATIONS_DEG, early_features, intensity, oriented_energy
from taskgaze.priority.normalisation import normalise
from taskgaze.priority.pyramids import centre_surround, finest_level
from tests.priority.displays import GREEN, POP_OUTS, RED, bar, display, finds

EVERY_FEATURE = ["itti-koch", "gbvs", "aim", "statistical"]


@pytest.mark.parametrize(
    ("name", "feature"),
    [
        *((name, feature) for name in EVERY_FEATURE for feature in POP_OUTS),
        ("bms", "colour"),
        ("bms", "intensity"),
        ("sun", "intensity"),
    ],
)
def test_the_odd_one_out_is_the_highest_peak(name, feature):
    model = load_model(name)
    for seed in range(10, 14):
        image, odd_px = display(*POP_OUTS[feature], seed)
        assert finds(model(image), odd_px)


def test_a_conjunction_needs_guidance():
    displays = [display((RED, 90), [(RED, 0), (GREEN, 90)], seed) for seed in range(6)]
    template = np.full((60, 60, 3), 30, np.uint8)
    bar(template, (30, 30), RED, 90)
    found = {
        label: sum(finds(model(image), odd_px) for image, odd_px in displays)
        for label, model in {
            "unguided": load_model("itti-koch"),
            "words": load_model("guided-search", target="Red, vertical"),
            "template": load_model("guided-search", template=template),
        }.items()
    }
    assert found["words"] == found["template"] == 6
    assert found["unguided"] <= 2


def test_guided_search_says_which_words_it_knows():
    with pytest.raises(InputError, match="Did you mean 'vertical'"):
        load_model("guided-search", target="red verticle")


def test_itti_koch_has_42_feature_maps_at_a_sixteenth_of_the_size():
    features = early_features(finest_level(display(*POP_OUTS["colour"], 0)[0]))
    assert centre_surround(features).shape == (7, 6, 30, 40)


@pytest.mark.parametrize("angle_deg", ORIENTATIONS_DEG)
def test_each_filter_prefers_its_own_orientation(angle_deg):
    image = np.zeros((480, 640, 3), np.uint8)
    bar(image, (320, 240), (255, 255, 255), angle_deg)
    energies = oriented_energy(intensity(finest_level(image))).sum(axis=(1, 2))
    assert ORIENTATIONS_DEG[energies.argmax()] == angle_deg


def test_normalisation_weighs_by_the_squared_lead_over_the_other_peaks():
    maps = np.zeros((2, 9, 9), np.float32)
    maps[:, 1, 1] = 4
    maps[1, 5, 5], maps[1, 8, 2] = 1, 2
    assert normalise(maps, 0.01)[:, 1, 1] == pytest.approx([1, (1 - 1.5 / 4) ** 2])


def test_gbvs_equilibria_are_those_of_the_markov_chains():
    feature = np.random.default_rng(0).uniform(0.1, 9, (9, 12)).astype(np.float32)

    def equilibrium(weights):
        values, vectors = np.linalg.eig((weights / weights.sum(axis=1, keepdims=True)).T)
        vector = vectors[:, values.real.argmax()].real
        return vector / vector.sum()

    flat = feature.ravel().astype(float)
    unlike = np.abs(np.log(flat[:, None] / flat))
    for ours, weights in [
        (gbvs.activate(feature), unlike * gbvs.nearness((9, 12), gbvs.ACTIVATION_REACH)),
        (gbvs.concentrate(feature), flat * gbvs.nearness((9, 12), gbvs.CONCENTRATION_REACH)),
    ]:
        assert ours.ravel() / ours.sum() == pytest.approx(equilibrium(weights), rel=1e-3)


def test_surprise_is_the_divergence_between_two_gamma_beliefs():
    from scipy.stats import gamma

    rate = 1 / (1 - surprise.FORGETTING)
    mean, divergence = surprise.update(np.float32([2.0]), np.float32([9.0]))
    prior, posterior = gamma(2 * rate, scale=1 / rate), gamma(0.7 * 2 * rate + 9, scale=1 / rate)
    assert mean[0] == pytest.approx(posterior.mean())
    expected = posterior.expect(lambda x: posterior.logpdf(x) - prior.logpdf(x))
    assert divergence[0] == pytest.approx(expected, rel=1e-4)
