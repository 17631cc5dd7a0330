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


def test_a_simulation_drops_every_setting_that_reaches_out(monkeypatch):
    for name in ("ROS_DISCOVERY_SERVER", "ROS_STATIC_PEERS", "FASTRTPS_DEFAULT_PROFILES_FILE"):
        monkeypatch.setenv(name, "elsewhere")
    assert "elsewhere" not in loopback_environment().values()
