import os

import pytest

# Messages read this as they are made. It turns an int in a float field into an error.
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"
# Tests that run side by side must not hear each other.
os.environ["ROS_DOMAIN_ID"] = os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")

from tests.ros.rig import Rig, is_confined


@pytest.fixture
def confined():
    assert is_confined(), "DDS would reach the network; run this inside scripts/confined."


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path) as rig:
        yield rig
