import logging
import os

import pytest

from taskgaze.heads import HeadError
from tests.heads.emulators.onvif import PASSWORD
from tests.heads.rigs import near, wait_for


def test_moves_follow_each_other_though_the_camera_says_moving_for_ever(plug_in):
    rig = plug_in("onvif")
    rig.opened()
    for pose_deg in ((10, 5), (-10, 0), (0, 20)):
        rig.go(*pose_deg)


def test_a_goal_past_the_travel_is_clamped_before_the_camera_can_fault(plug_in):
    rig = plug_in("onvif")
    rig.opened().move(0.0, -2.0)
    wait_for(lambda: rig.pose_deg == near(0, -30))


def test_a_wrong_password_is_named_but_never_shown(plug_in, caplog):
    rig = plug_in("onvif")
    with (
        caplog.at_level(logging.DEBUG),
        pytest.raises(HeadError, match="refuses the login") as error,
    ):
        rig.opened(password=PASSWORD + "x")
    assert PASSWORD not in str(error.value) + caplog.text + repr(rig.mounted.settings)


def test_the_clients_changes_to_the_environment_are_undone(plug_in, monkeypatch):
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:9")
    plug_in("onvif").opened()
    assert os.environ["https_proxy"] == "http://127.0.0.1:9"
