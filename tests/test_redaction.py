import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskgaze import InputError
from taskgaze.redaction import redact
from taskgaze.settings import parse_yaml


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("rtsp://admin:hunter2@camera:554/main", "rtsp://***@camera:554/main"),
        ("admin:hunter2@camera/live.sdp", "***@camera/live.sdp"),
        (
            "http://camera/v.cgi?user=a&pwd=hunter2&rate=5",
            "http://camera/v.cgi?user=a&pwd=***&rate=5",
        ),
        (
            "rtsp://camera/user=admin_password=hunter2_channel=1",
            "rtsp://camera/user=admin_password=***",
        ),
        ("head.driver.password=hunter2", "head.driver.password=***"),
        ("rtsp://camera:554/main", "rtsp://camera:554/main"),
        ("C:\\videos\\door.mp4", "C:\\videos\\door.mp4"),
    ],
)
def test_only_the_secret_is_masked(text, shown):
    assert redact(text) == shown


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126)))
def test_a_password_may_hold_any_character(password):
    assert redact(f"rtsp://admin:{password}@camera/main") == "rtsp://***@camera/main"


def test_a_tree_of_settings_keeps_its_shape():
    tree = {"driver": {"password": 1234, "port": 80}, "sources": ["rtsp://a:b@camera", None]}
    masked = {"driver": {"password": "***", "port": 80}, "sources": ["rtsp://***@camera", None]}
    assert redact(tree) == masked


@pytest.mark.parametrize("password", ["*hunter2", "!hunter2", "!hunter2!x", "@hunter2", '"hunter2'])
def test_a_password_that_is_not_valid_yaml_is_not_quoted_back(password):
    with pytest.raises(InputError, match="quotes") as error:
        parse_yaml(f"password: {password}", "robot.yaml")
    assert "hunter2" not in str(error.value)
