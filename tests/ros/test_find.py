"""The `find` action, over the three real nodes."""

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from taskgaze_msgs.action import Find

from tests.ros.devices import BallCamera, robot
from tests.ros.rig import PATIENCE_S, Rig

BALL_DEG = (50, 10)


def test_goals_are_answered_with_a_direction_or_a_reason(tmp_path):
    with Rig(tmp_path) as rig:
        camera = {"source": "camera/image_raw", "detector": "colour"}
        search = {"type": "search", "labels": ["red ball", "blue cup"]}
        rig.write(robot(camera, {"tilt_limits_deg": [0, 0]}, [search]))
        rig.start("gaze_controller", "camera", "head")
        BallCamera(rig, BALL_DEG, delay_s=0.05)
        client = rig.action_client(Find, "find")
        assert client.wait_for_server(PATIENCE_S)

        def ask(label):
            handle = rig.result(client.send_goal_async(Find.Goal(label=label)))
            return rig.result(handle.get_result_async())

        ball, cup, piano, nothing = map(ask, ["red ball", "blue cup", "piano", " "])
    assert (ball.status, ball.result.found) == (GoalStatus.STATUS_SUCCEEDED, True)
    said_deg = np.degrees([ball.result.pan_rad, ball.result.tilt_rad])
    assert said_deg == pytest.approx(BALL_DEG, abs=5)
    assert (cup.status, cup.result.found) == (GoalStatus.STATUS_SUCCEEDED, False)
    assert piano.status == nothing.status == GoalStatus.STATUS_ABORTED
    assert "labels: [piano]" in piano.result.message
    assert "The label is empty" in nothing.result.message
