"""The hardware pages agree with the code."""

import re
from pathlib import Path

import pytest

from taskgaze import GazeController
from taskgaze.heads import DRIVERS, DriverSettings
from taskgaze.plugins import Choice
from taskgaze.routines import ROUTINES
from taskgaze.settings import parse_yaml

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = (DOCS / "hardware.md").read_text(encoding="utf-8")
GUIDE = (DOCS / "your-own-robot.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("registry", "names"),
    [
        (DRIVERS, ["virtual", "dynamixel", "feetech", "ptu", "visca", "onvif"]),
        (ROUTINES, ["person", "face", "colour", "aruco", "open-vocabulary"]),
    ],
)
def test_every_setting_is_listed(registry, names):
    models = [getattr(registry.find(name), "Settings", DriverSettings) for name in names]
    keys = {key for model in models for key in model.model_fields}
    assert [key for key in keys if f"`{key}`" not in REFERENCE] == []


def test_every_example_driver_is_accepted():
    examples = re.findall(r"^ *driver: (.*)", REFERENCE + GUIDE, re.MULTILINE)
    assert len(examples) == 5
    for example in examples:
        DRIVERS.configure(Choice(**parse_yaml(example, "the example")))


def test_the_guides_file_loads(tmp_path):
    (file := tmp_path / "doorway.yaml").write_text(GUIDE.split("```yaml")[1].split("```")[0])
    assert {"person", "door", "explore"} <= set(GazeController.from_file(file).importances)
