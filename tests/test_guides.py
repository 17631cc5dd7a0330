"""Follows each guide from top to bottom in a scratch folder, with every long run cut short."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import pytest
import typer

from scripts import write_reference
from taskgaze.cli.main import app
from tests.experiments.fixations.studies import write_study

ROOT = Path(__file__).parents[1]
GUIDES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)

# A taskgaze command that matches is still parsed, so that its options cannot go stale.
CANNOT_RUN = {
    "installs or builds": r"^(pip|make|git|cd|source|rosdep|python3 -m venv)\b",
    "needs ROS 2's own tools": r"^ros2 ",
    "needs a cluster": r"\bdask |--scheduler",
    "needs public data": r"\$DATA",
    "needs a head that turns a camera": r"head calibrate",
}
SHORTER = {
    r"--episodes \d+": "--episodes 2",
    r"^taskgaze (run|compare) (walk\S*|\S*rewards\.yaml)": r"\g<0> --set world.steps=4",
    r"^taskgaze (run|compare) (watch|\S*boiler_room\S*|.*--world watch)": (
        r"\g<0> --set world.duration_s=1"
    ),
    r"^taskgaze (run|compare) search": r"\g<0> --set world.patience_s=1",
    r"^taskgaze (run|compare) sandwich": r"\g<0> --set world.limit_s=1",
    r"^taskgaze run doorway\.yaml(?!.*--world)": (
        r"\g<0> --seconds 1 --set camera.source=door.mp4 --set camera.detector=aruco"
    ),
    r"^taskgaze train (walking|watching)": r"\g<0> --rounds 1",
    r"items_per_m=2\b": "items_per_m=0.1",
    r"^taskgaze train rewards": r"\g<0> --episodes 2",
    r"^taskgaze sweep": r"\g<0> --workers 1",
    r"^python -m examples\.gym_policy": r"\g<0> --rounds 1 --duration-s 1",
}


def steps_of(guide):
    """Yield the language and text of each Python block and each shell command."""
    for language, text in BLOCK.findall(guide.read_text()):
        if language == "python":
            yield language, text
        elif language in ("sh", "bash"):
            lines = (
                re.sub(r"(^|\s+)# .*", "", line) for line in text.replace("\\\n", "").split("\n")
            )
            yield from (("sh", line) for line in lines if line.strip())


def lay_out(folder):
    """Make the files that a reader is assumed to have."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    for sweep in folder.glob("examples/*_sweep.yaml"):
        sweep.write_text(re.sub(r"episodes: \d+", "episodes: 2", sweep.read_text()))
    (folder / "sim").symlink_to(ROOT / "sim")
    robot = BLOCK.search((ROOT / "docs/your-own-robot.md").read_text())[2]
    (folder / "doorway.yaml").write_text(robot)
    write_study(folder)
    picture = cv2.imread(str(folder / "scene0.png"))
    cv2.imwrite(str(folder / "photo.jpg"), picture)
    film = cv2.VideoWriter(
        str(folder / "door.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 10, (640, 480)
    )
    for _ in range(5):
        film.write(cv2.resize(picture, (640, 480)))
    film.release()


def parse(arguments):
    command = typer.main.get_command(app)
    while arguments and arguments[0] in getattr(command, "commands", ()):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    assert not hasattr(command, "commands"), f"no such command: {arguments}"
    command.make_context("taskgaze", arguments)


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    "guide", [each for each in GUIDES if any(steps_of(each))], ids=lambda g: g.name
)
def test_every_command_in_a_guide_works(guide, tmp_path):
    lay_out(tmp_path)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for language, text in steps_of(guide):
        command = [sys.executable, "-c", text]
        if language == "sh":
            line = text.removeprefix(".venv/bin/")
            if any(re.search(pattern, line) for pattern in CANNOT_RUN.values()):
                if line.startswith("taskgaze "):
                    parse(shlex.split(line)[1:])
                continue
            for pattern, shorter in SHORTER.items():
                line = re.sub(pattern, shorter, line)
            command = ["bash", "-o", "pipefail", "-c", line]
        result = subprocess.run(
            command, cwd=tmp_path, env={**os.environ, "PATH": path}, capture_output=True, text=True
        )
        assert result.returncode == 0, f"{command[-1]}\n{result.stderr}"


def test_the_files_that_the_experiments_guide_shows_are_the_examples():
    guide = (ROOT / "docs/experiments.md").read_text()
    for name in ("impatient.py", "impatient_sweep.yaml"):
        assert (ROOT / "examples" / name).read_text() in guide


def test_the_reference_is_up_to_date():
    stored = write_reference.PAGE.read_text("utf-8")
    assert stored == write_reference.page(), "Run scripts/write_reference.py."
    assert "): None" not in stored, "A setting has no description."
