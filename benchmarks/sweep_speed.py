"""A sweep on two workers against one, beside a bare process pool. It needs two idle cores."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.tables import print_table
from taskgaze.experiments.comparison import summarise
from taskgaze.scenario import load_scenario

WORK_S = 30.0  # on one core
ARBITERS = "most-to-gain,round-robin"


def episodes_for(work_s: float) -> int:
    """Return how many worlds keep one core busy that long."""
    scenarios = [load_scenario("walk-paper").with_arbiter(name) for name in ARBITERS.split(",")]
    times_s = []
    for episode in range(21):
        for scenario in scenarios:
            summarise(scenario, 0, episode)
        times_s.append(perf_counter())
    return round(work_s * 20 / (times_s[-1] - times_s[0]))


def sweep_text(episodes: int) -> str:
    """Return a sweep file for the two arbiters."""
    return f"scenario: walk-paper\narbiters: [{ARBITERS}]\nepisodes: {episodes}\n"


def time_s(episodes: int, *arguments: str) -> float:
    """Time a whole command, from its start to its report, in a folder with nothing to resume."""
    with TemporaryDirectory() as folder:
        Path(folder, "sweep.yaml").write_text(sweep_text(episodes), encoding="utf-8")
        start_s = perf_counter()
        command = [sys.executable, "-m", "taskgaze", *arguments]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return perf_counter() - start_s


def main() -> None:
    """Print the table."""
    episodes = episodes_for(WORK_S)
    start_up_s = time_s(2, "sweep", "sweep.yaml", "--workers=2")
    one_s, two_s = (time_s(episodes, "sweep", "sweep.yaml", f"--workers={n}") for n in (1, 2))
    pool = "compare", "walk-paper", f"--arbiters={ARBITERS}", f"--episodes={episodes}", "--jobs=2"
    pool_s = time_s(episodes, *pool)
    print_table(
        f"{2 * episodes:,} episodes of walk-paper",
        ["Command", "Seconds", "Speed over one worker's"],
        [
            ("`sweep --workers 1`", f"{one_s:.1f}", "1"),
            ("`sweep --workers 2`", f"{two_s:.1f}", f"{one_s / two_s:.2f}"),
            ("`compare --jobs 2`, a bare process pool", f"{pool_s:.1f}", f"{one_s / pool_s:.2f}"),
            ("A sweep of four episodes: start-up and report", f"{start_up_s:.1f}", ""),
        ],
    )


if __name__ == "__main__":
    main()
