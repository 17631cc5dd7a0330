"""Real Dask processes, on a world of dice that costs nothing to play."""

import csv
import importlib
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import psutil
import pytest
from distributed import LocalCluster

from taskgaze.experiments.comparison import summarise
from taskgaze.experiments.sweep.cluster import connect
from taskgaze.scenario import load_scenario

DICE = """
import os, signal, time
from pathlib import Path
from taskgaze import Observation, settings

class Dice:
    class Settings(settings.Settings):
        bonus: float = 0
        trouble: str = ""
    period_s, max_steps, done = 1, 1, False

    def __init__(self, settings, context, mode):
        self.luck = context.rng.normal(0, 100) + settings.bonus
        self.own = context.rng.normal(size=2)
        if settings.trouble == "crash" and self.luck > 0 and not Path("crashed").exists():
            Path("crashed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        while settings.trouble == "stall" and settings.bonus and not Path("go").exists():
            time.sleep(0.05)

    def sense(self): return Observation(stamp_s=0)
    def totals(self): return {}
    def close(self): pass
    def advance(self, command):
        self.done, second = True, command.gaze.winner == "b"
        return self.luck + self.own[int(second)] + 5 * second
"""
ROBOT = """
world: dice:Dice
camera: {width_px: 64, height_px: 48, hfov_deg: 60}
head: {pan_limits_deg: [-90, 90], tilt_limits_deg: [0, 0], max_speed_deg_s: 90}
behaviours:
  - {type: revisit, name: a, pan_deg: 0, every_s: 1}
  - {type: revisit, name: b, pan_deg: 9, every_s: 1}
"""
NAUGHTY = "=1+1<script>boom()</script>"
SWEEP = f"""
scenario: robot.yaml
arbiters: [round-robin, {{type: schedule, order: [b], name: "{NAUGHTY}"}}]
episodes: 6
seeds: [1, 2]
grid: {{world.bonus: [0, -10]}}
"""


@pytest.fixture
def study(cli, monkeypatch):
    """Writes the files, and returns what each episode gives when played here."""
    for name, text in {"dice.py": DICE, "robot.yaml": ROBOT, "grid.yaml": SWEEP}.items():
        (cli.folder / name).write_text(text)
    monkeypatch.syspath_prepend(cli.folder)
    monkeypatch.setitem(sys.modules, "dice", importlib.import_module("dice"))
    return [
        summarise(load_scenario(cli.folder / "robot.yaml", [bonus, arbiter]), seed, n)["return"]
        for bonus in ("world.bonus=0", "world.bonus=-10")
        for arbiter in ("arbiter=round-robin", "arbiter={type: schedule, order: [b]}")
        for seed in (1, 2)
        for n in range(6)
    ]


def rows_of(cli, result):
    return list(csv.DictReader((cli.folder / result["table"]).read_text().splitlines()))


def returns_of(cli, result):
    return [float(row["return"]) for row in rows_of(cli, result)]


def test_a_sweep_survives_a_lost_worker_and_writes_its_table_and_report(cli, study, open_page):
    (cli.folder / "grid.yaml").write_text(SWEEP + "set: {world.trouble: crash}")
    result = cli.json("sweep", "grid.yaml", "--workers", 2)
    assert (cli.folder / "crashed").exists()
    assert returns_of(cli, result) == study
    last = {"world.bonus": "-10", "arbiter": f"'{NAUGHTY}", "seed": "2", "episode": "5"}
    assert last.items() <= rows_of(cli, result)[-1].items()

    page = open_page(cli.folder / result["report"])
    first, second = np.reshape(study, (2, 2, 12))[1]
    lead = (
        f"{np.mean(second - first):+.2f} ± {2.201 * np.std(second - first, ddof=1) / 12**0.5:.2f}"
    )
    assert lead in page.locator(".point", has_text="bonus -10").inner_text()
    assert page.locator(".axis svg", has_text=NAUGHTY).count() == 2


def test_a_killed_sweep_leaves_no_worker_and_resumes(cli, study):
    (cli.folder / "grid.yaml").write_text(SWEEP + "set: {world.trouble: stall}")
    command = [sys.executable, "-m", "taskgaze", "sweep", "grid.yaml", "--workers=1"]
    with subprocess.Popen(command, cwd=cli.folder) as sweep:
        while kept(cli.folder / "out/grid-sweep/progress.sqlite") < 12:
            assert sweep.poll() is None
            time.sleep(0.1)
        workers = psutil.Process(sweep.pid).children()
        os.kill(sweep.pid, signal.SIGKILL)
    while any(map(is_alive, workers)):
        time.sleep(0.1)
    before = kept(cli.folder / "out/grid-sweep/progress.sqlite")
    (cli.folder / "go").touch()
    result = cli.json("sweep", "grid.yaml", "--workers=1")
    assert result["played"] == 48 - before
    assert returns_of(cli, result) == study


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def kept(file):
    try:
        with closing(sqlite3.connect(f"file:{file}?mode=rw", uri=True)) as database:
            return database.execute("SELECT count(*) FROM episodes").fetchone()[0]
    except sqlite3.OperationalError:  # not made yet
        return 0


def test_a_cluster_gives_the_same_results_and_is_refused_once_its_code_is_stale(cli, study):
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        command = "sweep", "grid.yaml", "--scheduler", cluster.scheduler_address
        assert returns_of(cli, cli.json(*command)) == study
        (cli.folder / "dice.py").write_text(DICE.replace("5 * second", "6 * second"))
        assert "restart them" in cli.error(*command)


def test_local_workers_keep_glibcs_own_handling_of_freed_memory(monkeypatch):
    monkeypatch.delenv("MALLOC_TRIM_THRESHOLD_", raising=False)
    with connect(None, 1) as client:
        assert client.submit(os.getenv, "MALLOC_TRIM_THRESHOLD_").result() is None


def test_local_workers_listen_on_loopback_only():
    with connect(None, 1) as client:
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [each for process in family for each in process.net_connections("inet")]
        assert client.scheduler.address.startswith("tls://")
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
