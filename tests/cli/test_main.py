import os
import subprocess
import sys
from importlib.metadata import version

import pytest


def test_the_version_is_the_installed_one(cli):
    assert cli.output("--version") == f"taskgaze {version('taskgaze')}\n"


@pytest.mark.parametrize("group", [[], ["head"], ["task"], ["train"]])
def test_the_help_cuts_no_commands_summary_short(cli, group):
    commands = cli.output(*group, "--help").split("Commands:")[1]
    assert "..." not in commands


def test_a_wait_for_the_compiler_is_explained_once_and_only_on_the_first_run(tmp_path):
    program = "from taskgaze.beliefs import grid; grid.cell_of(0.5, 3); grid.cell_of(1, 3)"
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    runs = (
        subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True)
        for _ in range(2)
    )
    assert [(run.returncode, run.stderr.count(b"Compiling")) for run in runs] == [(0, 1), (0, 0)]
