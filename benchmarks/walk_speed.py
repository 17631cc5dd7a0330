"""How fast the walks run on one core, and how long the command line keeps a user waiting."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.tables import print_table
from taskgaze.behaviours.walking.rules import STEP_S
from taskgaze.experiments.comparison import summarise
from taskgaze.scenario import load_scenario

EPISODES = {"walk-paper": 100, "walk": 4}


def times_real_time(name: str, arbiter: str) -> float:
    """Return simulated time over processor time, with building each world included."""
    scenario = load_scenario(name).with_arbiter(arbiter)
    summarise(scenario, 1, 0)
    started_s = time.process_time()
    steps = sum(summarise(scenario, 0, episode)["steps"] for episode in range(EPISODES[name]))
    return steps * STEP_S / (time.process_time() - started_s)


def command_s(*arguments: str, repeats: int) -> float:
    """Return the median time from starting a command to its exit."""
    times_s = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            started_s = time.perf_counter()
            command = [sys.executable, "-m", "taskgaze", *arguments]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            times_s.append(time.perf_counter() - started_s)
    return median(times_s)


def episode_rows() -> Iterator[list[str]]:
    """Yield each world's speed under each arbiter."""
    for name in EPISODES:
        speeds = (times_real_time(name, arbiter) for arbiter in ("most-to-gain", "lookahead"))
        yield [name, *(f"{speed:,.0f}×" for speed in speeds)]


if __name__ == "__main__":
    print_table("Times real time", ["World", "most-to-gain", "lookahead"], episode_rows())
    waits = [
        ["taskgaze --help", f"{command_s('--help', repeats=9):.2f}"],
        ["taskgaze run walk", f"{command_s('run', 'walk', repeats=1):.0f}"],
    ]
    print_table("Commands", ["Command", "Seconds"], waits)
