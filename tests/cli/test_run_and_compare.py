import sys

import numpy as np
import pytest

from taskgaze import TaskgazeError
from taskgaze.experiments.episode import build_world
from taskgaze.scenario import load_scenario

SHORT = "--set", "world.steps=8"


@pytest.mark.parametrize("scenario", ["walk", "walk-paper"])
def test_run_shows_the_episode_that_compare_counted(cli, scenario):
    compared = cli.json("compare", scenario, "--arbiters", "random", "--episodes", 3, *SHORT)
    ran = cli.json("run", scenario, "--arbiter", "random", "--episode", 2, "--out", "it", *SHORT)
    assert (ran["return"], ran["steps"]) == (compared["arbiters"]["random"]["returns"][2], 8)
    assert {"report.html", "video.mp4"} <= {file.name for file in (cli.folder / "it").iterdir()}


def test_compare_reports_each_arbiter_with_its_interval(cli, open_page):
    names = ["oracle", "fixed-priority", "round-robin"]
    result = cli.json("compare", "walk-paper", "--arbiters", ", ".join(names), "--episodes", 6)
    assert list(result["arbiters"]) == names
    page = open_page(cli.folder / result["report"])
    for name, figures in result["arbiters"].items():
        assert figures["mean"] == pytest.approx(np.mean(figures["returns"]))
        assert figures["ci95"][0] < figures["mean"] < figures["ci95"][1]
        assert name in page.locator("#means svg").text_content()
        assert f"{figures['mean']:.2f} ±" in page.locator("tr", has_text=name).first.inner_text()


def test_an_arbiter_in_the_users_folder_joins_the_closing_table(cli):
    (cli.folder / "mine.py").write_text(
        "from taskgaze.arbiters.one_winner import OneWinner\n"
        "class Stare(OneWinner):\n"
        "    def pick(self, stakes): return 'litter', 'it always does'\n"
    )
    table = cli.output("compare", "walk-paper", "--arbiters", "mine:Stare,oracle", "--episodes", 4)
    assert table.index("oracle") < table.index("mine:Stare")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run wlak", "Unknown scenario 'wlak'. Did you mean 'walk'?"),
        ("run gone.yaml", "gone.yaml: No such file"),
        ("run walk --arbiter most-to-gian", "Did you mean 'most-to-gain'?"),
        ("run walk --set world.stepz=3", "world.stepz: unknown key. Did you mean 'steps'?"),
        ("run walk --set world.heading_noise_rad=nan", "heading_noise_rad: should be a finite"),
        ("run walk --set camera.width_px=-4", "camera.width_px: should be greater than 0"),
        ("compare walk --arbiters nowhere:Mine", "cannot load the arbiter 'nowhere:Mine'"),
        ("compare walk --arbiters random,random", "name each once"),
        ("compare walk --episodes 0", "--episodes is 0"),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(cli, arguments, message):
    [line] = cli.error(*arguments.split()).splitlines()
    assert message in line
    assert not list(cli.folder.iterdir())


def test_an_existing_out_folder_loses_nothing(cli):
    (cli.folder / "notes.txt").write_text("mine")
    for _ in range(2):
        cli.output("run", "walk-paper", "--out", ".", *SHORT)
    (cli.folder / "video.mp4").write_text("my holiday")
    assert "video.mp4 exists" in cli.error("run", "walk-paper", "--out", ".", *SHORT)
    assert (cli.folder / "video.mp4").read_text() == "my holiday"
    assert (cli.folder / "notes.txt").read_text() == "mine"


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pybullet", None)
    with pytest.raises(TaskgazeError, match=r"pip install '\.\[sim\]'"):
        build_world(load_scenario("walk"), 0)
