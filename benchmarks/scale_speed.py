"""Every command at a usual size and at ten times that: called in Python, typed, and over ROS."""

import argparse
import contextlib
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from fnmatch import fnmatch
from functools import cache
from tempfile import TemporaryDirectory

from typer.testing import CliRunner

from benchmarks import scale_inputs as made
from benchmarks.tables import print_table
from taskgaze.cli.main import app
from tests.ros.rig import confine_this_program

GROWTH = 10


@cache
def _model() -> str:
    called_s("task fit --out model.npz " + " ".join(made.scores(3000, seed) for seed in range(4)))
    return "model.npz"


def _photos(count: int) -> str:
    return " ".join(made.photo(number=number) for number in range(count))


# What is timed, its usual size, that size's unit, and the command for any size.
FEATURES: list[tuple[str, float, str, Callable[..., str]]] = [
    ("check", 3, "behaviours", lambda n: f"check {made.robot(n)}"),
    ("run walk-paper", 100, "steps", lambda n: f"run walk-paper --set world.steps={n}"),
    ("run walk", 10, "steps", lambda n: f"run walk --set world.steps={n}"),
    ("run watch", 10, "s", lambda n: f"run watch --set world.duration_s={n}"),
    ("run sandwich", 3, "s", lambda n: f"run sandwich --set world.limit_s={n}"),
    ("compare walk-paper", 40, "episodes", lambda n: f"compare walk-paper --episodes {n}"),
    ("compare watch", 4, "episodes", lambda n: f"compare watch --episodes {n}"),
    ("compare search", 10, "episodes", lambda n: f"compare search --episodes {n}"),
    ("replay", 10, "s", lambda n: f"replay {made.recording(n)}"),
    ("map", 1, "megapixel", lambda n: f"map {made.photo(n)} --model itti-koch"),
    ("map", 20, "images", lambda n: f"map {_photos(n)} --model itti-koch"),
    ("map --model learned", 3, "images", lambda n: f"map {_photos(n)} --model learned"),
    ("scanpath", 8, "fixations", lambda n: f"scanpath {made.photo()} --fixations {n}"),
    (
        "scanpath --model tam",
        8,
        "fixations",
        lambda n: (
            f"scanpath {made.photo()} --model tam --template {made.template()} --fixations {n}"
        ),
    ),
    ("score", 10, "images", lambda n: f"score {made.fixations(n)}"),
    ("score --scanpaths", 10, "images", lambda n: f"score {made.fixations(n)} --scanpaths"),
    (
        "task fit",
        4,
        "recordings",
        lambda n: f"task fit --out fit.npz {' '.join(made.scores(3000, k) for k in range(n))}",
    ),
    ("task track", 3000, "rows", lambda n: f"task track {_model()} {made.scores(n, 99)}"),
    (
        "task track --smooth",
        3000,
        "rows",
        lambda n: f"task track {_model()} {made.scores(n, 99)} --smooth",
    ),
    ("train rewards", 5, "walks", lambda n: f"train rewards walk-paper --episodes {n}"),
    ("train task-net", 1, "episode", lambda n: f"train task-net --episodes {n}"),
    *(
        (f"train {model}", 5, "images", lambda n, model=model: f"train {model} {made.fixations(n)}")
        for model in ("learned", "judd", "aim", "sun")
    ),
    # Last, because Dask leaves its limits on threads in this process's environment.
    ("sweep", 40, "episodes", lambda n: f"sweep {made.sweep(n)}"),
]


def called_s(command: str) -> float:
    """Time the command's function in this process."""
    shutil.rmtree("out", ignore_errors=True)
    started_s = time.perf_counter()
    result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    if result.exit_code:
        sys.exit(f"{command}: {result.output}")
    return time.perf_counter() - started_s


def typed_s_and_mib(command: str) -> tuple[float, float]:
    """Time a new process from its start to its exit. Return its peak memory too."""
    shutil.rmtree("out", ignore_errors=True)
    started_s, peak_kib = time.perf_counter(), 0
    arguments = [sys.executable, "-m", "taskgaze", *shlex.split(command)]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak_kib = _peak_kib(run.pid) or peak_kib
            time.sleep(0.01)
    if run.returncode:
        sys.exit(f"{command}: exit status {run.returncode}")
    return time.perf_counter() - started_s, peak_kib / 1024


def _peak_kib(pid: int) -> int:
    """Read the high-water mark; `getrusage` would count this process's memory as the child's."""
    with open(f"/proc/{pid}/status", encoding="ascii") as status:  # noqa: PTH123
        return next((int(line.split()[1]) for line in status if line.startswith("VmHWM")), 0)


def row(name: str, size: float, unit: str, command_for: Callable[..., str]) -> list[str]:
    """Time one feature. A first call pays for the imports and any compiling."""
    commands = [command_for(size), command_for(GROWTH * size)]
    called_s(commands[0])
    called = [called_s(each) for each in commands]
    typed, memory = zip(*map(typed_s_and_mib, commands), strict=True)
    over_ros = [typed_s_and_mib(f"{each} --ros")[0] for each in commands if name.startswith("run")]
    times = (" → ".join(f"{s:.{1 + (s < 1)}f}" for s in each) for each in (called, typed, over_ros))
    return [f"`{name}`", f"{size:,} {unit}", *times, "{:.0f} → {:.0f}".format(*memory)]


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="of names, such as 'run*'")
    patterns = parser.parse_args().patterns
    confine_this_program("benchmarks.scale_speed")
    chosen = [each for each in FEATURES if any(fnmatch(each[0], pattern) for pattern in patterns)]
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        print_table(
            f"At a size, and at {GROWTH} times that",
            ["Command", "Size", "In Python (s)", "Typed (s)", "Over ROS (s)", "Peak memory (MiB)"],
            (row(*feature) for feature in chosen),
        )


if __name__ == "__main__":
    main()
