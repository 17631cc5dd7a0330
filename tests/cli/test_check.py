import pytest

from taskgaze import InputError
from taskgaze.experiments.checking import check_settings
from taskgaze.files import shipped
from taskgaze.scenario import load_scenario

ROBOT = """\
camera:
  width_px: 640
  height_px: 480
  hfov_deg: 60
  source: rtsp://admin:hunter2@127.0.0.1:9/stream
  detector: person
head:
  pan_limits_deg: [-120, 120]
  tilt_limits_deg: [-30, 45]
  max_speed_deg_s: 120
  driver: {type: dynamixel, port: COM3, pan_id: 1, tilt_id: 2}
behaviours:
  - type: track
    label: person
    tolerance_deg: 8
  - type: revisit
    name: Tür
    pan_deg: 70
    every_s: 4
  - type: explore
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_accepted(tmp_path, encoding):
    (tmp_path / "robot.yaml").write_text(ROBOT, encoding=encoding, newline="\r\n")
    assert check_settings(load_scenario(tmp_path / "robot.yaml")) == ["person", "Tür", "explore"]


def test_the_command_lists_the_behaviours_and_opens_no_device(cli, tmp_path):
    (tmp_path / "robot.yaml").write_text(ROBOT, encoding="utf-8")
    assert cli.json("check", "robot.yaml")["behaviours"] == ["person", "Tür", "explore"]


def test_a_mistake_is_one_message_and_a_failure(cli, tmp_path):
    (tmp_path / "robot.yaml").write_text(ROBOT.replace("every_s", "evry_s"))
    assert "robot.yaml: behaviours.1.evry_s: unknown key" in cli.error("check", "robot.yaml")


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ("tolerance_deg", "tolerence_deg", "behaviours.0.tolerence_deg.*'tolerance_deg'"),
        ("hfov_deg: 60", "hfov_deg: 60\n  hfov_deg: 70", "line 5.*hfov_deg"),
        ("tolerance_deg: 8", "tolerance_deg: .nan", "behaviours.0.tolerance_deg"),
        ("tolerance_deg: 8", "count: 0", "behaviours.0.count"),
        ("tolerance_deg: 8", "count: true", "behaviours.0.count"),
        ("pan_deg: 70", "pan_deg: 170", "behaviours.1.pan_deg.*-150° to 150°"),
        ("pan_deg: 70", "pan_deg: 70\n    tilt_deg: -80", "behaviours.1.tilt_deg"),
        ("type: explore", "type: explor", "behaviours.2.*'explore'"),
        ("type: explore", "type: EXPLORE", "Did you mean 'explore'"),
        ("width_px: 640", "width_px:\u00a0640", "no-break spaces"),
        ("pan_id", "panid", "head.driver.panid"),
        ("detector: person", "detector: persn", "camera.detector.*'person'"),
        ("behaviours:", "arbiter: look-ahead\nbehaviours:", "arbiter.*'lookahead'"),
        ("behaviours:", "world: {type: watch, peple: 3}\nbehaviours:", "world.peple"),
    ],
)
def test_the_field_is_named(tmp_path, right, wrong, named):
    file = tmp_path / "robot.yaml"
    file.write_text(ROBOT.replace(right, wrong), encoding="utf-8")
    with pytest.raises(InputError, match=named) as raised:
        check_settings(load_scenario(file))
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("file", sorted(shipped("sim/scenarios").glob("*.yaml")), ids=str)
def test_every_shipped_scenario_is_valid(file):
    assert check_settings(load_scenario(file))
