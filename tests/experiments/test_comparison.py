import numpy as np
import pytest
from scipy import stats

from taskgaze.experiments import comparison
from taskgaze.experiments.comparison import Comparison, compare
from taskgaze.experiments.intervals import mean_of, ratio_of
from taskgaze.scenario import load_scenario


def test_the_interval_is_students():
    samples = np.random.default_rng(0).normal(size=12)
    assert mean_of(samples).ci95 == pytest.approx(
        stats.ttest_1samp(samples, 0).confidence_interval()
    )


def test_a_ratios_interval_covers_the_truth_95_times_in_100():
    rng = np.random.default_rng(1)
    covered = []
    for _ in range(1000):
        shared, own = rng.normal(size=(2, 200))
        low, high = ratio_of(1 + shared + own, 2 + shared).ci95
        covered.append(low < 0.5 < high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.02)


def test_processes_and_company_change_no_result(monkeypatch):
    scenario = load_scenario("walk-paper", ["world.steps=30"])
    alone = compare(scenario, ["random"], 6, seed=5)
    monkeypatch.setattr(comparison, "_WORTH_A_POOL_S", 0)
    pooled = compare(scenario, ["oracle", "random"], 6, seed=5, jobs=2)
    assert pooled.summaries["random"] == alone.summaries["random"]


@pytest.mark.parametrize(
    ("better", "worse", "episodes"),
    [
        ("oracle", "most-to-gain", 50),
        ("most-to-gain", "round-robin", 200),
        ("round-robin", "random", 50),
    ],
)
def test_the_papers_order_holds_with_each_gap_outside_its_interval(better, worse, episodes):
    result = compare(load_scenario("walk-paper"), [better, worse], episodes, seed=11)
    assert result.lead(better, worse).ci95[0] > 0


def of_returns(**returns):
    return Comparison({k.replace("_", "-"): [{"return": r} for r in v] for k, v in returns.items()})


def test_regret_is_paired_so_the_worlds_variety_cancels():
    worlds = np.array([100.0, 300.0, 200.0])
    result = of_returns(oracle=worlds, floor=worlds - 2, most_to_gain=worlds - 10, own=worlds - 4)
    assert result.as_json()["own"]["regret"] == {
        "oracle": {"mean": 4, "ci95": (4, 4), "ratio": {"mean": 0.4, "ci95": (0.4, 0.4)}},
        "floor": {"mean": 2, "ci95": (2, 2), "ratio": {"mean": 0.25, "ci95": (0.25, 0.25)}},
    }


def test_no_ratio_is_given_over_a_regret_that_may_be_nothing():
    assert of_returns(oracle=[5, 6], most_to_gain=[6, 4], own=[1, 1]).regret_ratio("own") is None


def test_the_command_shows_regret_and_keeps_passwords_out(cli, open_page):
    secret = "--set", "camera.source=rtsp://me:hunter2@camera/1"
    command = "compare", "walk-paper", "--arbiters", "random", "--episodes", 4, "--regret", *secret
    result = cli.json(*command)
    returns = {name: np.array(each["returns"]) for name, each in result["arbiters"].items()}
    regret = (returns["floor"] - returns["random"]).mean()
    assert result["arbiters"]["random"]["regret"]["floor"]["mean"] == pytest.approx(regret)
    page = open_page(cli.folder / result["report"])
    assert f"{regret:.2f} ±" in page.locator("#regret tr", has_text="random").inner_text()
    assert "camera.source" in page.content()
    assert "hunter2" not in page.content()
    assert f"{regret:.2f} ±" in cli.output(*command).split("against floor")[-1]
