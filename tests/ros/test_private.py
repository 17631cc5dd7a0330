from pathlib import Path

import pytest

from taskgaze.ros.private import loopback_environment, robot_variables


@pytest.mark.parametrize(
    ("distro", "variable"), [("humble", "FASTRTPS"), ("jazzy", "FASTRTPS"), ("lyrical", "FASTDDS")]
)
def test_the_profile_goes_by_the_name_that_the_distro_reads(monkeypatch, distro, variable):
    monkeypatch.setenv("ROS_DISTRO", distro)
    assert [*robot_variables()] == [f"{variable}_DEFAULT_PROFILES_FILE"]


@pytest.mark.parametrize("name", ["ROS_LOCALHOST_ONLY", "FASTRTPS_DEFAULT_PROFILES_FILE"])
def test_a_robot_keeps_the_transports_that_its_user_chose(monkeypatch, name):
    monkeypatch.setenv(name, "1")
    assert not robot_variables()


def test_a_simulation_drops_every_setting_that_reaches_out(monkeypatch, tmp_path):
    for name in ("ROS_DISCOVERY_SERVER", "ROS_STATIC_PEERS", "FASTRTPS_DEFAULT_PROFILES_FILE"):
        monkeypatch.setenv(name, "elsewhere")
    assert "elsewhere" not in loopback_environment(tmp_path).values()


@pytest.mark.parametrize(
    ("distro", "word"), [("jazzy", "<heartbeatPeriod>"), ("kilted", "<heartbeat_period>")]
)
def test_a_simulations_profile_is_spelt_as_the_distro_reads_it(monkeypatch, tmp_path, distro, word):
    monkeypatch.setenv("ROS_DISTRO", distro)
    (profile,) = (
        path for name, path in loopback_environment(tmp_path).items() if "PROFILES" in name
    )
    assert word in Path(profile).read_text()
