import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from scipy.integrate import trapezoid

from taskgaze.experiments.fixations import metrics
from taskgaze.experiments.fixations.metrics import Ranks

SHAPE = (9, 13)


@st.composite
def cases(draw):
    """A map with many ties or few, and fixations that may repeat."""
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    density = rng.integers(1, draw(st.sampled_from([3, 10, 10**6])), SHAPE).astype(np.float32)
    pixels = rng.integers(0, SHAPE[::-1], (draw(st.integers(1, 40)), 2))
    density /= density.sum()
    return density, (pixels + 0.5) / SHAPE[::-1], density[pixels[:, 1], pixels[:, 0]], pixels


def area(positives, negatives):
    return stats.mannwhitneyu(positives, negatives).statistic / len(positives) / len(negatives)


@given(cases())
def test_the_areas_are_those_under_the_roc_curves(case):
    density, places, values, pixels = case
    unfixated = np.delete(density, pixels[:, 1] * SHAPE[1] + pixels[:, 0])
    thresholds = [np.inf, *sorted(values, reverse=True), -np.inf]
    curve = [[np.mean(each >= t) for t in thresholds] for each in (values, unfixated)]
    ranks = Ranks.of(density, places)
    assert ranks.auc_judd() == pytest.approx(trapezoid(*curve))
    assert ranks.auc_borji() == pytest.approx(area(values, density.ravel()))
    top_row = np.column_stack([(np.arange(13) + 0.5) / 13, np.zeros(13)])
    assert metrics.shuffled_auc(density, places, top_row) == pytest.approx(area(values, density[0]))


@given(cases(), cases())
def test_the_other_figures_agree_with_scipy(case, other):
    (density, places, values, pixels), people = case, other[0]
    at = pixels[:, 1], pixels[:, 0]
    ours, theirs = density.ravel().astype(float), people.ravel().astype(float)
    expected = {
        metrics.nss(density, places): stats.zscore(ours).reshape(SHAPE)[at].mean(),
        metrics.information_gain(density, people, places): np.log2(values / people[at]).mean(),
        metrics.correlation(density, people): stats.pearsonr(ours, theirs)[0],
        metrics.kl_divergence(density, people): stats.entropy(theirs, ours),
        metrics.similarity(density, people): 1 - np.abs(ours - theirs).sum() / 2,
    }
    assert list(expected) == pytest.approx(list(expected.values()), abs=1e-4)


def test_the_earth_movers_distance_is_that_of_the_transport_problem():
    rng, shape = np.random.default_rng(0), (19, 25)
    cells, masses = rng.choice(19 * 25, (2, 8)), rng.dirichlet(np.ones(8), 2)
    maps = [np.bincount(c, m, 19 * 25).reshape(shape) for c, m in zip(cells, masses, strict=True)]
    sources, sinks = (np.column_stack(np.unravel_index(each, shape)) for each in cells)
    costs = np.linalg.norm(sources[:, None] - sinks, axis=-1).ravel()
    sums = np.vstack([np.kron(np.eye(8), np.ones(8)), np.kron(np.ones(8), np.eye(8))])
    least = optimize.linprog(costs, A_eq=sums, b_eq=masses.ravel()).fun
    enlarged = [np.kron(each, np.ones((4, 4))) / 16 for each in maps]
    assert metrics.earth_movers_distance(*enlarged) == pytest.approx(4 * least, rel=1e-3)
    assert metrics.earth_movers_distance(maps[0], maps[0]) == 0


def test_moving_a_broad_map_costs_exactly_the_distance_moved():
    broad = np.zeros((19, 25))
    broad[:16, :21] = np.random.default_rng(0).dirichlet(np.ones(16 * 21)).reshape(16, 21)
    moved = np.roll(broad, (3, 4), axis=(0, 1))
    assert metrics.earth_movers_distance(broad, moved) == pytest.approx(5, rel=1e-5)


def test_the_top_fifth_holds_what_it_should_and_a_flat_map_is_at_chance():
    ramp, places = np.arange(100.0)[None], np.array([[0.1, 0], [0.795, 0], [0.805, 0], [0.99, 0]])
    assert Ranks.of(ramp / ramp.sum(), places).top_share() == pytest.approx(0.5)
    flat = np.full(SHAPE, 1 / 117, np.float32)
    ranks = Ranks.of(flat, places)
    assert (ranks.top_share(), ranks.auc_judd(), ranks.auc_borji()) == pytest.approx(
        (0.2, 0.5, 0.5)
    )
    assert metrics.nss(flat, places) == metrics.correlation(flat, flat) == 0
