"""The three nodes running freely, around a camera whose frames come 200 ms late."""

import signal
import time
from math import cos, degrees, inf, radians, sin

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import DescribeParameters, ListParameters, SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState
from taskgaze_msgs.action import LookAt
from taskgaze_msgs.msg import Gaze, NamedFloat64, Observation, TrackArray
from taskgaze_msgs.srv import SetBehaviours
from visualization_msgs.msg import MarkerArray

from taskgaze.controller import GazeController
from taskgaze.health import Level
from taskgaze.recording.reader import Picture, RecordedStep, Recording
from taskgaze.ros.launch_plan import ARGUMENTS, plan
from taskgaze.ros.messages import header
from tests.ros.devices import BallCamera, robot
from tests.ros.rig import Rig, wait_for

BALL_DEG = (22, 10)


class Robot:
    """Started as robot.launch.py starts it, but the head last and the camera topic after all."""

    def __init__(self, rig):
        self.rig, self.base = rig, (0.0, 0.0, 0.0)
        rig.write(robot({"source": "camera/image_raw", "detector": "colour", "delay_s": 0.2}))
        given = {name: default for name, (default, _) in ARGUMENTS.items()}
        processes = plan({**given, "file": str(rig.file), "record": "run.mcap"})
        self.processes = {each.name: each for each in processes if not each.package}
        self.joints = rig.collect(JointState, "joint_states")
        self.gazes = rig.collect(Gaze, "gaze")
        self.tracks = rig.collect(TrackArray, "tracks")
        self.look_at = rig.action_client(LookAt, "look_at")
        self._odom = rig.node.create_publisher(Odometry, "odom", 10)
        rig.repeat(self._send_odometry, 0.05)
        self.start("gaze_controller", "camera")
        assert rig.wait_until_says("camera", "Nothing publishes") == Level.WARN
        self.start("head")
        self.camera = BallCamera(rig, BALL_DEG, delay_s=0.2)
        self.wait_until_facing(*BALL_DEG)

    def start(self, *names):
        for name in names:
            self.rig.run(name, self.processes[name].command, self.processes[name].parameters)

    @property
    def pose_deg(self):
        return tuple(np.degrees(self.joints[-1].position)) if self.joints else None

    def wait_until_facing(self, pan_deg, tilt_deg, within_deg=4):
        wait_for(lambda: self.pose_deg == pytest.approx((pan_deg, tilt_deg), abs=within_deg))

    def wait_for_gazes(self, count):
        self.gazes.clear()
        wait_for(lambda: len({gaze.stamp_s for gaze in list(self.gazes)}) >= count)

    def ask(self, frame, point_m, feedback=None, **fields):
        goal = LookAt.Goal(**fields)
        goal.target.header.frame_id = frame
        goal.target.point.x, goal.target.point.y, goal.target.point.z = map(float, point_m)
        wait_for(self.look_at.server_is_ready)
        return self.rig.result(self.look_at.send_goal_async(goal, feedback))

    def outcome(self, handle):
        answer = self.rig.result(handle.get_result_async())
        return answer.status, answer.result.message

    def _send_odometry(self):
        message = Odometry(header=header(time.time(), "odom"))
        pose = message.pose.pose
        pose.position.x, pose.position.y, yaw_rad = self.base
        pose.orientation.z, pose.orientation.w = sin(yaw_rad / 2), cos(yaw_rad / 2)
        self._odom.publish(message)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("robot")) as rig:
        yield Robot(rig)


def test_late_best_effort_frames_place_a_still_ball_within_a_degree(running):
    running.wait_for_gazes(10)
    handle = running.ask("", (1, 0, 1))  # sweeps the view across the ball
    assert running.outcome(handle)[0] == GoalStatus.STATUS_SUCCEEDED
    tracks = [track for array in list(running.tracks) for track in array.tracks]
    assert {track.label for track in tracks} == {"red ball"}
    errors_deg = np.degrees([(track.pan_rad, track.tilt_rad) for track in tracks]) - BALL_DEG
    assert np.abs(errors_deg).max() < 1
    assert max(degrees(joints.position[0]) for joints in list(running.joints)) < BALL_DEG[0] + 1


def test_rviz_gets_the_look_the_bids_and_the_track(running):
    arrays = running.rig.collect(MarkerArray, "markers")
    drawn = {marker.ns: marker for marker in wait_for(lambda: arrays)[0].markers}
    assert "red ball" in drawn["bids"].text
    assert (drawn["gaze"].header.frame_id, drawn["gaze"].points[0].z) == ("base_link", 1.0)
    ball = drawn["tracks"].pose.position
    assert degrees(np.arctan2(ball.y, ball.x)) == pytest.approx(BALL_DEG[0], abs=1)


def test_a_held_look_lasts_until_it_is_cancelled(running):
    errors = []
    handle = running.ask("base_link", (1, -1, 1 + 2**0.5 * 0.364), errors.append, hold_s=inf)
    running.wait_until_facing(-45, 20, within_deg=0.5)
    wait_for(lambda: errors and errors[-1].feedback.error_rad < radians(1))
    assert errors[0].feedback.error_rad > radians(30)
    running.rig.result(handle.cancel_goal_async())
    assert running.outcome(handle)[0] == GoalStatus.STATUS_CANCELED
    running.wait_until_facing(*BALL_DEG, within_deg=25)


def test_a_point_in_odom_is_followed_as_the_base_moves(running):
    handle = running.ask("odom", (2, 0, 1), hold_s=inf, importance=1000.0)
    running.wait_until_facing(0, 0, within_deg=0.5)
    running.base = (0.0, 2.0, radians(15))
    running.wait_until_facing(-60, 0, within_deg=0.5)
    running.base = (0.0, 0.0, 0.0)
    running.wait_until_facing(0, 0, within_deg=0.5)

    running.wait_for_gazes(15)
    higher = running.ask("camera_optical", (1, -1, 3**0.5), hold_s=inf, importance=1e6)
    running.rig.result(handle.cancel_goal_async())
    running.wait_until_facing(-30, 26.57, within_deg=0.5)
    running.rig.result(higher.cancel_goal_async())


@pytest.mark.parametrize(
    ("frame", "point_m", "importance", "reason"),
    [
        ("", (-1, 0, 1), 1.0, "limits"),
        ("", (float("nan"), 0, 1), 1.0, "not finite"),
        ("", (1, 0, 1), -1.0, "importance"),
        ("map", (1, 0, 1), 1.0, "'map'"),
    ],
)
def test_a_look_that_cannot_be_served_is_aborted_with_the_reason(
    running, frame, point_m, importance, reason
):
    status, message = running.outcome(running.ask(frame, point_m, importance=importance))
    assert status == GoalStatus.STATUS_ABORTED
    assert reason in message


def test_importances_change_by_service_and_by_parameter(running):
    def set_behaviours(changes):
        entries = [NamedFloat64(name=name, value=value) for name, value in changes.items()]
        return running.rig.call(SetBehaviours, "set_behaviours", importances=entries)

    def is_bidding():
        return "red ball" in [bid.name for bid in running.gazes[-1].bids]

    refused = set_behaviours({"red ball": 0.0, "red bal": 2.0})
    assert not refused.success
    assert "Did you mean 'red ball'" in refused.message
    assert [entry.value for entry in refused.importances] == [1.0]
    assert not set_behaviours({"red ball": float("nan")}).success

    assert set_behaviours({"red ball": 0.0}).success
    wait_for(lambda: not is_bidding())
    change = Parameter("importance.red ball", value=2.0).to_parameter_msg()
    answer = running.rig.call(SetParameters, "gaze_controller/set_parameters", parameters=[change])
    assert answer.results[0].successful
    wait_for(is_bidding)


@pytest.mark.parametrize("node", ["camera", "gaze_controller", "head"])
def test_every_parameter_is_described(running, node):
    names = running.rig.call(ListParameters, f"{node}/list_parameters").result.names
    ours = sorted(set(names) - {"use_sim_time", "start_type_description_service"})
    found = running.rig.call(DescribeParameters, f"{node}/describe_parameters", names=ours)
    assert "file" in ours
    assert all(descriptor.description for descriptor in found.descriptors)


def test_bad_messages_from_other_nodes_are_named_and_change_nothing(running):
    rig = running.rig
    observations = rig.node.create_publisher(Observation, "observation", 1)
    nan = float("nan")
    wait_for(
        lambda: "pan_rad is nan" in rig.statuses["gaze_controller"].message,
        lambda: observations.publish(Observation(stamp_s=time.time(), pan_rad=nan)),
    )
    running.wait_for_gazes(3)
    assert np.isfinite([joints.position for joints in list(running.joints)]).all()


def test_an_unplugged_camera_is_named_and_the_head_holds_until_it_returns(running):
    rig = running.rig
    running.camera.plugged_in = False
    assert rig.wait_until_says("camera", f"No images arrive on {rig.namespace}/camera") == 2
    rig.wait_until_says("gaze_controller", "No observations")
    rig.wait_until_says("head", "Holding")
    running.camera.plugged_in = True
    running.wait_for_gazes(3)
    assert rig.wait_until_says("head", "Following") == Level.OK


def test_nothing_but_reports_leaves_the_namespace_so_two_robots_cannot_meet(running):
    node, namespace = running.rig.node, running.rig.namespace
    names = {
        name
        for kind in ("publisher", "subscriber", "service")
        for each in running.processes
        for name, _ in getattr(node, f"get_{kind}_names_and_types_by_node")(each, namespace)
    }
    assert f"{namespace}/gaze" in names
    outside = {name for name in names if not name.startswith(f"{namespace}/")}
    assert outside <= {"/diagnostics", "/parameter_events", "/rosout"}


def test_a_killed_camera_node_leaves_the_head_holding_until_it_returns(running):
    running.rig.stop("camera", signal.SIGKILL)
    running.rig.wait_until_says("gaze_controller", "No observations")
    running.rig.wait_until_says("head", "Holding")
    running.start("camera")
    running.rig.wait_until_says("head", "Following")


def test_a_killed_head_is_named_and_all_resumes_when_it_returns(running):
    running.rig.stop("head", signal.SIGKILL)
    running.camera.head_is_gone = True
    running.rig.wait_until_says("camera", "The head's pose does not arrive")
    running.camera.head_is_gone = False
    running.start("head")
    running.rig.wait_until_says("head", "Following")


def test_a_killed_controller_leaves_the_head_holding_and_a_recording_that_replays(running):
    rig = running.rig
    handle = running.ask("", (1, 1, 1), importance=50.0)
    running.outcome(handle)
    running.wait_for_gazes(40)
    rig.stop("gaze_controller", signal.SIGKILL)
    rig.wait_until_says("head", "goals have stopped")
    running.start("gaze_controller")

    recording = Recording(rig.folder / "run.mcap")
    items = list(recording)
    steps = [item for item in items if isinstance(item, RecordedStep)]
    assert recording.flaw == "was cut short"
    assert any(isinstance(item, Picture) for item in items)
    assert any(step.seen.requests for step in steps)
    controller = GazeController(recording.manifest.scenario, recording.manifest.seed)
    for step in steps:
        gaze = controller.step(step.seen)
        assert (gaze.pan_rad, gaze.bids) == (step.gaze.pan_rad, step.gaze.bids)

    running.camera.ball_rad = np.radians((-70, 0))
    running.wait_until_facing(-70, 0, within_deg=25)
    assert (rig.folder / "run-2.mcap").exists()
